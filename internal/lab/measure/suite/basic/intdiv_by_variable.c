// Sums integer quotients of shifted values, with a variable divisor.
#include <math.h>

// loopcast: sizes n=168 m=80
// loopcast: sizes n=248264 m=1
// loopcast: sizes n=63524 m=19
// loopcast: sizes n=1683027 m=4
// loopcast: array d[m] range(1, 100)
// loopcast: array x[n], y[n]
void intdiv_by_variable_serial(int n, int m, const int *x, const int *d, long *y) {
  for (int i = 0; i < n; i++) {
    long s = 0;
    for (int k = 0; k < m; k++)
      s += (x[i] + d[k]) / d[k];
    y[i] = s;
  }
}
