// Averages a 3-D array with a weighted second one when the outer extent is tiny.
#include <math.h>

// loopcast: sizes nz=3 ny=2238 nx=20
// loopcast: sizes nz=2 ny=554 nx=3062
// loopcast: sizes nz=3 ny=2484 nx=1239
// loopcast: sizes nz=3 ny=3681 nx=2741
void tiny_outer_brick_serial(int nz, int ny, int nx, const double x[nz][ny][nx], const double *w, double y[nz][ny][nx]) {
  for (int k = 0; k < nz; k++)
    for (int j = 0; j < ny; j++)
      for (int i = 0; i < nx; i++)
        y[k][j][i] = 0.5 * (y[k][j][i] + w[j] * x[k][j][i]);
}
