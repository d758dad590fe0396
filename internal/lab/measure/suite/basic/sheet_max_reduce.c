// Largest element of a matrix.
#include <math.h>

// loopcast: sizes n=26 m=8208
// loopcast: sizes n=35331 m=159
// loopcast: sizes n=7659 m=1329
// loopcast: sizes n=36034 m=792
double sheet_max_reduce_serial(int n, int m, const double x[n][m]) {
  double top = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      top = x[i][j] > top ? x[i][j] : top;
  return top;
}
