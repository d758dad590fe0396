// Sum, sum of squares, count, minimum and maximum of a matrix in one pass.
#include <math.h>

// loopcast: sizes n=82 m=181
// loopcast: sizes n=18 m=15258
// loopcast: sizes n=330 m=3266
// loopcast: sizes n=22191 m=678
double sheet_five_reductions_serial(int n, int m, const double x[n][m]) {
  double total = 0, squares = 0, top = 0, bottom = 10;
  long above = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double v = x[i][j];
      total += v;
      squares += v * v;
      above += v > 1.0;
      top = v > top ? v : top;
      bottom = v < bottom ? v : bottom;
    }
  return (total + squares + above) * (1.0 + top - bottom);
}
