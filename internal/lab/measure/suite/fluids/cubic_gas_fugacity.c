// Compressibility and fugacity from a cubic equation of state.
#include <math.h>


// loopcast: sizes n=18 m=41
// loopcast: sizes n=344 m=8
// loopcast: sizes n=2336 m=17
// loopcast: sizes n=1162 m=239
void cubic_gas_fugacity_serial(int n, int m, const double *restrict tr, const double *restrict pr, double *restrict phi) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double al = 1+0.6*(1-sqrt(tr[i])), a = 0.4275*al*al*pr[j]/(tr[i]*tr[i]), b = 0.0866*pr[j]/tr[i];
      double z = 1.3, d = 1, c = a-b-b*b;
      int it = 0;
      while (fabs(d) > 1e-11 && it++ < 40) {
        d = (((z-1)*z+c)*z-a*b)/((3*z-2)*z+c);
        z -= d;
      }
      phi[i*m+j] = exp(z-1-log(fmax(z-b,1e-6))-a/b*log(1+b/fabs(z)));
    }
}
