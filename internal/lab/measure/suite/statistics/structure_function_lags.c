// Second and fourth order structure functions of a periodic field for every lag pair.

// loopcast: sizes n=14 m=11 lags=7
// loopcast: sizes n=8 m=174 lags=6
// loopcast: sizes n=169 m=244 lags=4
// loopcast: sizes n=87 m=304 lags=20
void structure_function_lags_serial(int n, int m, int lags, const double u[n][m], double s2[lags][lags], double s4[lags][lags]) {
  for (int a = 0; a < lags; a++)
    for (int b = 0; b < lags; b++) {
      double p = 0, q = 0;
      for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
          double d = u[(i + a) % n][(j + b) % m] - u[i][j];
          p += d * d;
          q += d * d * d * d;
        }
      s2[a][b] = p / (n * m);
      s4[a][b] = q / (n * m);
    }
}
