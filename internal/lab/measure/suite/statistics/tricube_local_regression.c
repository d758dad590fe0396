// Locally weighted straight-line fits at many points and bandwidths.
#include <math.h>
static inline double cube(double z) { return z * z * z; }

// loopcast: sizes n=38 m=514 nh=1
// loopcast: sizes n=127 m=385 nh=3
// loopcast: sizes n=40 m=315 nh=24
// loopcast: sizes n=17257 m=29 nh=5
void tricube_local_regression_serial(long n, long m, long nh, const double *restrict x, const double *restrict y, const double *restrict at, double *restrict fit) {
  for (long h = 0; h < nh; h++)
    for (long i = 0; i < m; i++) {
      double inv = 1.0 / (0.3 + 0.7 * h / nh), s0 = 1e-3, s1 = 0, s2 = 1e-3, t0 = 0, t1 = 0;
      for (long j = 0; j < n; j++) {
        double d = x[j] - at[i], z = fabs(d) * inv;
        if (z >= 1.0) continue;
        double w = cube(1.0 - cube(z));
        s0 += w; s1 += w * d; s2 += w * d * d;
        t0 += w * y[j]; t1 += w * d * y[j];
      }
      fit[h * m + i] = (s2 * t0 - s1 * t1) / (s0 * s2 - s1 * s1);
    }
}
