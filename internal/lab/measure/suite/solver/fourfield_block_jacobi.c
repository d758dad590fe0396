// Jacobi sweeps for four coupled unknowns per cell with a dense block per cell.

// loopcast: sizes n=20 m=267 iters=16
// loopcast: sizes n=151 m=691 iters=4
// loopcast: sizes n=982 m=1050 iters=1
void fourfield_block_jacobi_serial(int n, int m, int iters, const float blk[n][m][4][4], const float f[n][m][4], float u[n][m][4], float v[n][m][4]) {
  for (int t = 0; t < iters; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        for (int r = 0; r < 4; r++) {
          float s = 0;
          for (int c = 0; c < 4; c++) s += blk[i][j][r][c] * (u[i - 1][j][c] + u[i + 1][j][c] + u[i][j - 1][c] + u[i][j + 1][c]);
          v[i][j][r] = f[i][j][r] + 0.03f * s;
        }
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        for (int r = 0; r < 4; r++) u[i][j][r] = v[i][j][r];
  }
}
