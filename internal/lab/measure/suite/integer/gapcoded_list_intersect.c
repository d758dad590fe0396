// Intersection sizes of all pairs of gap-coded sorted lists by merging.
#include <stdint.h>

// loopcast: sizes n=3 m=9 len=368
// loopcast: sizes n=2 m=137 len=70
// loopcast: sizes n=12 m=11 len=751
// loopcast: sizes n=6 m=867 len=443
void gapcoded_list_intersect_serial(int n, int m, int len, const uint8_t a[n][len + 1], const uint8_t b[m][len + 1], int common[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int p = 0, q = 0, u = a[i][0], v = b[j][0], count = 0;
      while (p < len && q < len) {
        count += u == v;
        if (u < v)
          u += a[i][++p];
        else
          v += b[j][++q];
      }
      common[i][j] = count;
    }
}
