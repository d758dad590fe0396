// Multiplicative updates of one factor in a non-negative factorisation.
#include <math.h>

// loopcast: sizes n=48 m=49 r=11 iters=1
// loopcast: sizes n=10 m=378 r=6 iters=12
// loopcast: sizes n=224 m=21 r=12 iters=17
// loopcast: sizes n=393 m=285 r=3 iters=18
void multiplicative_nmf_rounds_serial(int n, int m, int r, int iters, float v[n][m], float h[r][m], float q[n][m], float w[n][r]) {
  for (int t = 0; t < iters; t++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) {
        float s = 1e-6f;
        for (int k = 0; k < r; k++) s += w[i][k] * h[k][j];
        q[i][j] = v[i][j] / s;
      }
    for (int i = 0; i < n; i++)
      for (int k = 0; k < r; k++) {
        float num = 0, den = 0;
        for (int j = 0; j < m; j++) {
          num += q[i][j] * h[k][j];
          den += h[k][j];
        }
        w[i][k] = fmaxf(w[i][k] * num / den, 1e-6f);
      }
  }
}
