// Five-cubed weighted filter with periodic indices, six loops deep.

// loopcast: sizes nx=5 ny=14 nz=4
// loopcast: sizes nx=6 ny=5 nz=48
// loopcast: sizes nx=22 ny=15 nz=21
// loopcast: sizes nx=125 ny=141 nz=16
void dense125_wrapped_filter_serial(int nx, int ny, int nz, const float u[nx][ny][nz], const float w[5][5][5], float v[nx][ny][nz]) {
  for (int i = 0; i < nx; i++)
    for (int j = 0; j < ny; j++)
      for (int k = 0; k < nz; k++) {
        float s = 0;
        for (int a = 0; a < 5; a++)
          for (int b = 0; b < 5; b++)
            for (int c = 0; c < 5; c++)
              s += w[a][b][c] * u[(i + a + nx - 2) % nx][(j + b + ny - 2) % ny][(k + c + nz - 2) % nz];
        v[i][j][k] = s;
      }
}
