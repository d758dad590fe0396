// Mixes the wet cells of an ocean.
void masked_ocean_mixing_serial(int n, int m, int l, const char wet[n + 2][m + 2], const double t[l][n + 2][m + 2],
                                double out[l][n][m]) {
  for (int k = 0; k < l; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        if (wet[i + 1][j + 1] > 30)
          out[k][i][j] = 0.25 * (t[k][i][j + 1] + t[k][i + 2][j + 1] + t[k][i + 1][j] + t[k][i + 1][j + 2]);
}

// Mixes the wet cells of an ocean.
void masked_ocean_mixing_cpu(int n, int m, int l, const char wet[n + 2][m + 2], const double t[l][n + 2][m + 2],
                                double out[l][n][m]) {
  #pragma omp parallel for
  for (int k = 0; k < l; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        if (wet[i + 1][j + 1] > 30)
          out[k][i][j] = 0.25 * (t[k][i][j + 1] + t[k][i + 2][j + 1] + t[k][i + 1][j] + t[k][i + 1][j + 2]);
}

// Mixes the wet cells of an ocean.
void masked_ocean_mixing_cpu_collapse(int n, int m, int l, const char wet[n + 2][m + 2], const double t[l][n + 2][m + 2],
                                double out[l][n][m]) {
  #pragma omp parallel for collapse(3)
  for (int k = 0; k < l; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        if (wet[i + 1][j + 1] > 30)
          out[k][i][j] = 0.25 * (t[k][i][j + 1] + t[k][i + 2][j + 1] + t[k][i + 1][j] + t[k][i + 1][j + 2]);
}

// Mixes the wet cells of an ocean.
void masked_ocean_mixing_cpu_interchange(int n, int m, int l, const char wet[n + 2][m + 2], const double t[l][n + 2][m + 2],
                                double out[l][n][m]) {
  #pragma omp parallel for
  for (int k = 0; k < l; k++)
    for (int j = 0; j < m; j++)
      for (int i = 0; i < n; i++)
        if (wet[i + 1][j + 1] > 30)
          out[k][i][j] = 0.25 * (t[k][i][j + 1] + t[k][i + 2][j + 1] + t[k][i + 1][j] + t[k][i + 1][j + 2]);
}

// Mixes the wet cells of an ocean.
void masked_ocean_mixing_cpu_simd(int n, int m, int l, const char wet[n + 2][m + 2], const double t[l][n + 2][m + 2],
                                double out[l][n][m]) {
  #pragma omp parallel for
  for (int k = 0; k < l; k++)
    for (int i = 0; i < n; i++)
      #pragma omp simd
      for (int j = 0; j < m; j++)
        if (wet[i + 1][j + 1] > 30)
          out[k][i][j] = 0.25 * (t[k][i][j + 1] + t[k][i + 2][j + 1] + t[k][i + 1][j] + t[k][i + 1][j + 2]);
}

// Mixes the wet cells of an ocean.
void masked_ocean_mixing_cpu_dynamic1(int n, int m, int l, const char wet[n + 2][m + 2], const double t[l][n + 2][m + 2],
                                double out[l][n][m]) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int k = 0; k < l; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        if (wet[i + 1][j + 1] > 30)
          out[k][i][j] = 0.25 * (t[k][i][j + 1] + t[k][i + 2][j + 1] + t[k][i + 1][j] + t[k][i + 1][j + 2]);
}

// Mixes the wet cells of an ocean.
void masked_ocean_mixing_cpu_guided(int n, int m, int l, const char wet[n + 2][m + 2], const double t[l][n + 2][m + 2],
                                double out[l][n][m]) {
  #pragma omp parallel for schedule(guided)
  for (int k = 0; k < l; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        if (wet[i + 1][j + 1] > 30)
          out[k][i][j] = 0.25 * (t[k][i][j + 1] + t[k][i + 2][j + 1] + t[k][i + 1][j] + t[k][i + 1][j + 2]);
}
