// Each element sums its distances to all earlier ones, so work grows along the loop.
#include <math.h>

// loopcast: sizes n=685
// loopcast: sizes n=1147
// loopcast: sizes n=1833
// loopcast: sizes n=7574
void triangular_gap_totals_serial(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int j = 0; j <= i; j++)
      s += fabs(x[i] - x[j]);
    y[i] = s;
  }
}
