// Exact bit likelihood ratios for a constellation.
#include <math.h>

// loopcast: sizes n=2130 b=2
// loopcast: sizes n=850 b=4
// loopcast: sizes n=50816 b=2
// loopcast: sizes n=94282 b=2
void constellation_soft_demap_serial(int n, int b, float y[n][2], float c[256][2], float l[n][b]) {
  for (int i = 0; i < n; i++) {
    float p[8][2] = {{0}};
    for (int s = 0; s < 1 << b; s++) {
      float u = y[i][0] - c[s][0], v = y[i][1] - c[s][1], e = expf(-4 * (u*u + v*v));
      for (int k = 0; k < b; k++) p[k][s >> k & 1] += e;
    }
    for (int k = 0; k < b; k++) l[i][k] = logf(p[k][0] / p[k][1]);
  }
}
