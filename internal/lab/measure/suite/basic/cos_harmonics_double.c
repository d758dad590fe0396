// Sums the cosines of the first multiples of each phase in double precision.
#include <math.h>

// loopcast: sizes n=773 terms=7
// loopcast: sizes n=198 terms=110
// loopcast: sizes n=9712 terms=13
// loopcast: sizes n=1006 terms=347
void cos_harmonics_double_serial(int n, int terms, const double *phase, double *y) {
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int k = 1; k <= terms; k++)
      s += cos(k * phase[i]);
    y[i] = s;
  }
}
