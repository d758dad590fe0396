// Gauss quadrature nodes and weights of many orders by Newton iteration.
#include <math.h>

static inline double legendre(int n, double x, double *slope) {
  double a = 1, b = x;
  for (int k = 2; k < n+1; k++) {
    double c = ((2*k-1)*x*b-(k-1)*a)/k;
    a = b;
    b = c;
  }
  *slope = n*(x*b-a)/(x*x-1);
  return b;
}

// loopcast: sizes rules=1 m=23
// loopcast: sizes rules=12 m=32
// loopcast: sizes rules=5 m=162
// loopcast: sizes rules=103 m=76
void legendre_node_polish_serial(int rules, int m, double node[rules][m], double weight[rules][m]) {
  for (int r = 0; r < rules; r++)
    for (int i = 0; i < m; i++) {
      int order = 2*m+r%64, it = 0;
      double x = cos(3.14159265359*(i+0.75)/(order+0.5)), d = 1, s = 1;
      while (fabs(d) > 1e-14 && it++ < 10) {
        d = legendre(order,x,&s);
        d /= s;
        x -= d;
      }
      node[r][i] = x;
      weight[r][i] = 2/((1-x*x)*s*s);
    }
}
