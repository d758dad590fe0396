// Least-squares trend, intercept and tail probability for each pixel of an image series.
#include <math.h>

// loopcast: sizes nt=75 n=6 m=23
// loopcast: sizes nt=37 n=39 m=75
// loopcast: sizes nt=57 n=573 m=21
// loopcast: sizes nt=204 n=57 m=586
void pixel_trend_significance_serial(long nt, long n, long m, const float y[nt][n][m], float slope[n][m], float icept[n][m], float pval[n][m]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      double s = 0, ss = 0, st = 0, mid = 0.5 * (nt - 1), tt = nt * (nt * nt - 1.0) / 12;
      for (long t = nt - 1; t >= 0; t--) {
        double z = y[t][i][j];
        s += z; ss += z * z; st += (t - mid) * z;
      }
      double b = st / tt, var = (ss - s * s / nt - b * st) / (nt - 2);
      slope[i][j] = b;
      icept[i][j] = s / nt - b * mid;
      pval[i][j] = 1.0 - erf(fabs(b) * sqrt(0.5 * tt / (var + 1e-9)));
    }
}
