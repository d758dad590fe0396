// Blends each element of a row with the previous input element.
#include <math.h>

// loopcast: sizes n=752 m=346
// loopcast: sizes n=1368 m=3390
// loopcast: sizes n=3243 m=17758
// loopcast: sizes n=21126 m=2970
void independent_row_blend_serial(int n, int m, const float x[restrict n][m], float y[restrict n][m]) {
  for (int i = 0; i < n; i++) {
    y[i][0] = x[i][0];
    for (int j = 1; j < m; j++)
      y[i][j] = 0.25f * x[i][j] + 0.75f * x[i][j - 1];
  }
}
