// Weighted p-norm of the difference of two vectors for a non-integer p.
#include <math.h>

// loopcast: sizes len=2563 p=2.6
// loopcast: sizes len=4168 p=2.6
// loopcast: sizes len=50381 p=2.6
// loopcast: sizes len=507363 p=2.6
double fractional_pnorm_gap_serial(int len, double p, double *u, double *v, double *wt) {
  double acc = 0;
  for (int k = 0; k <= len - 1; ++k)
    acc += wt[k] * pow(fabs(u[k] - v[k]), p);
  return pow(acc, 1.0 / p);
}
