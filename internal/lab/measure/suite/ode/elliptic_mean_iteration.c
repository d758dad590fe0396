// Complete elliptic integrals by the arithmetic-geometric mean.
#include <math.h>


// loopcast: sizes n=1992
// loopcast: sizes n=2019
// loopcast: sizes n=42605
// loopcast: sizes n=333333
// loopcast: array m[n] range(0.01, 0.99)
void elliptic_mean_iteration_serial(int n, const double *m, double *first, double *second) {
  for (int i = 0; i < n; i++) {
    double a = 1, b = sqrt(1-m[i]), c = 1, sum = 0.5*m[i], w = 0.5;
    int it = 0;
    while (c > 1e-13 && it++ < 16) {
      double g = sqrt(a*b);
      c = 0.5*(a-b);
      a = 0.5*(a+b);
      b = g;
      w *= 2;
      sum += w*c*c;
    }
    first[i] = 1.5707963268/a;
    second[i] = first[i]*(1-sum);
  }
}
