// Picks a root or a quotient per cell by a branch that almost always goes one way.
#include <math.h>

// loopcast: sizes n=39 m=172 cut=0.002
// loopcast: sizes n=114 m=244 cut=0.002
// loopcast: sizes n=543 m=1691 cut=0.002
// loopcast: sizes n=175 m=13788 cut=0.002
void predictable_branch_grid_serial(int n, int m, double cut, const double u[n][m], double y[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double v = u[i][j];
      if (v > cut)
        y[i][j] = sqrt(v + 2.0);
      else
        y[i][j] = 3.0 / (v + 1.0);
    }
}
