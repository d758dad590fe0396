// Copies a vector with a gather through a permutation.
#include <math.h>

// loopcast: sizes n=429924
// loopcast: sizes n=302565
// loopcast: sizes n=463234
// loopcast: sizes n=898557
// loopcast: array order[n] permutation
// loopcast: array x[n], y[n]
void permuted_gather_copy_serial(int n, const int *order, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = x[order[i]];
}
