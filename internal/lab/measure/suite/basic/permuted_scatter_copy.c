// Copies a vector with a scatter through a permutation.
#include <math.h>

// loopcast: sizes n=67257
// loopcast: sizes n=275672
// loopcast: sizes n=971018
// loopcast: sizes n=1971738
// loopcast: array order[n] permutation
// loopcast: array x[n], y[n]
void permuted_scatter_copy_serial(int n, const int *order, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[order[i]] = x[i];
}
