// Repeatedly cycles the axes of a volume through three layouts.

// loopcast: sizes n=37 m=15 p=5 reps=21
// loopcast: sizes n=32 m=27 p=17 reps=14
// loopcast: sizes n=45 m=198 p=7 reps=20
// loopcast: sizes n=62 m=13 p=261 reps=8
void cyclic_axis_rotation_serial(int n, int m, int p, int reps, double a[n][m][p], double b[m][p][n], double c[p][n][m]) {
  for (int t = 0; t < reps; t++) {
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++)
        for (int i = 0; i < n; i++) b[j][k][i] = a[i][j][k];
    for (int k = 0; k < p; k++)
      for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) c[k][i][j] = b[j][k][i];
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        for (int k = 0; k < p; k++) a[i][j][k] = c[k][(i + 1) % n][j];
  }
}
