// Blends each element of a row with the previous output element.
#include <math.h>

// loopcast: sizes n=4655 m=19
// loopcast: sizes n=2369 m=53
// loopcast: sizes n=346 m=4586
// loopcast: sizes n=24658 m=85
void carried_row_blend_serial(int n, int m, const float x[restrict n][m], float y[restrict n][m]) {
  for (int i = 0; i < n; i++) {
    y[i][0] = x[i][0];
    for (int j = 1; j < m; j++)
      y[i][j] = 0.25f * x[i][j] + 0.75f * y[i][j - 1];
  }
}
