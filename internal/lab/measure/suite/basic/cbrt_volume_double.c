// Cube root of every cell of a 3-D array in double precision.
#include <math.h>

// loopcast: sizes nz=39 ny=33 nx=7
// loopcast: sizes nz=17 ny=28 nx=24
// loopcast: sizes nz=11 ny=46 nx=148
// loopcast: sizes nz=83 ny=94 nx=241
void cbrt_volume_double_serial(int nz, int ny, int nx, const double v[nz][ny][nx], double edge[nz][ny][nx]) {
  for (int k = 0; k < nz; k++)
    for (int j = 0; j < ny; j++)
      for (int i = 0; i < nx; i++)
        edge[k][j][i] = cbrt(v[k][j][i]);
}
