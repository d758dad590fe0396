// Sum of all elements of a matrix.
#include <math.h>

// loopcast: sizes n=18 m=6519
// loopcast: sizes n=16718 m=35
// loopcast: sizes n=71 m=8237
// loopcast: sizes n=3140 m=9061
double sheet_sum_reduce_serial(int n, int m, const double x[n][m]) {
  double total = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      total += x[i][j];
  return total;
}
