// Multistart gradient descent with a backtracking line search.
#include <math.h>

static inline double valley(const double *x, const double *g, double h, int dim) {
  double s = 0;
  for (int d = 0; d < dim-1; d++) {
    double a = x[d]-h*g[d], b = x[d+1]-h*g[d+1]-a*a;
    s += 3*b*b+(1-a)*(1-a);
  }
  return s;
}

// loopcast: sizes n=207 dim=4 steps=55
// loopcast: sizes n=300 dim=6 steps=47
// loopcast: sizes n=31902 dim=2 steps=37
void backtracking_valley_descent_serial(int n, int dim, int steps, const double start[n][dim], double *restrict best) {
  for (int i = 0; i < n; i++) {
    double x[16], g[16], f = 0;
    for (int d = 0; d < dim; d++) x[d] = start[i][d];
    for (int t = 0; t < steps; t++) {
      double gg = 0, h = 0.5;
      for (int d = 0; d < dim; d++) {
        g[d] = d ? 6*(x[d]-x[d-1]*x[d-1]) : 0;
        if (d+1 < dim) g[d] -= 12*x[d]*(x[d+1]-x[d]*x[d])+2*(1-x[d]);
        gg += g[d]*g[d];
      }
      f = valley(x,g,0,dim);
      int tries = 0;
      while (tries++ < 12 && valley(x,g,h,dim) > f-0.3*h*gg) h *= 0.5;
      for (int d = 0; d < dim; d++) x[d] -= h*g[d];
    }
    best[i] = f;
  }
}
