// Counts matching templates, leaving each comparison early.
#include <math.h>

// loopcast: sizes c=38 n=80 m=3
// loopcast: sizes c=1 n=922 m=2
// loopcast: sizes c=9 n=816 m=3
long sample_entropy_matches_serial(int c, int n, int m, float x[c][n+m]) {
  long hits = 0;
  for (int k = 0; k < c; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < i; j++) {
        int l = 0;
        while (l < m && fabsf(x[k][i+l] - x[k][j+l]) < 0.25f) l++;
        hits += l == m;
      }
  return hits;
}
