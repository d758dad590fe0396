// Power iteration with a column-major ELLPACK matrix.
#include <math.h>

// loopcast: sizes n=3173 width=6 rounds=5
// loopcast: sizes n=1818 width=43 rounds=8
// loopcast: sizes n=2521 width=17 rounds=37
// loopcast: sizes n=297128 width=11 rounds=2
// loopcast: array col[width*n] index(n)
// loopcast: array val[width*n], x[n], y[n]
double ellpack_power_rounds_serial(int n, int width, int rounds, const int *restrict col, const float *restrict val, float *restrict x, float *restrict y) {
  double lambda = 0.0;
  for (int it = 0; it < rounds; ++it) {
    double norm2 = 0.0;
    for (int i = 0; i < n; ++i) {
      float s = 0.0f;
      for (int k = 0; k < width; ++k)
        s += val[k * n + i] * x[col[k * n + i]];
      y[i] = s;
      norm2 += s * s;
    }
    lambda = sqrt(norm2);
    float scale = 1.0 / lambda;
    for (int i = 0; i < n; ++i)
      x[i] = y[i] * scale;
  }
  return lambda;
}
