// Solar-cell current at each voltage by bisection.
#include <math.h>

typedef struct { double light, ideal, rs, rp; } Cell;

// loopcast: sizes n=9 m=11 iters=19
// loopcast: sizes n=17 m=17 iters=27
// loopcast: sizes n=592 m=4 iters=11
// loopcast: sizes n=68 m=222 iters=16
void diode_curve_bisection_serial(int n, int m, int iters, const Cell *restrict c, double cur[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double v = 0.6*j/m, lo = -5, hi = 2;
      for (int k = 0; k < iters; k++) {
        double mid = 0.5*(lo+hi), u = v+0.03*c[i].rs*mid;
        if (c[i].light-1e-8*expm1(u/(0.02+0.015*c[i].ideal))-u/(50*c[i].rp) > mid) lo = mid;
        else hi = mid;
      }
      cur[i][j] = 0.5*(lo+hi);
    }
}
