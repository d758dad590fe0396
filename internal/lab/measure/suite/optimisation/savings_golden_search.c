// Best consumption per wealth and income by golden-section search.
#include <math.h>

static inline double worth(double c, double cash, const double *v, int n) {
  double x = (cash-c)/6*(n-1);
  int k = (int)x;
  return -1/sqrt(c)+0.5*log(1+cash-c)+0.001*(v[k]+(x-k)*(v[k+1]-v[k]));
}

// loopcast: sizes n=14 m=23 iters=11
// loopcast: sizes n=45 m=10 iters=19
// loopcast: sizes n=506 m=5 iters=11
// loopcast: sizes n=1402 m=5 iters=26
void savings_golden_search_serial(long n, long m, long iters, const double *income, const double future[m][n], double value[m][n]) {
  for (long y = 0; y < m; y++)
    for (long w = 0; w < n; w++) {
      double cash = income[y]+4.0*w/n, lo = 0.01, hi = cash;
      for (long k = 0; k < iters; k++) {
        double a = hi-0.618034*(hi-lo), b = lo+0.618034*(hi-lo);
        if (worth(a,cash,future[y],n) > worth(b,cash,future[y],n)) hi = b;
        else lo = a;
      }
      value[y][w] = worth(0.5*(lo+hi),cash,future[y],n);
    }
}
