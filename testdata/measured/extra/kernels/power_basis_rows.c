// Fills a Vandermonde matrix.
void power_basis_rows_serial(int n, const double *x, double v[n][20]) {
  for (int i = 0; i < n; i++) {
    v[i][0] = 1;
    for (int j = 1; j < 20; j++)
      v[i][j] = v[i][j - 1] * x[i];
  }
}

// Fills a Vandermonde matrix.
void power_basis_rows_cpu(int n, const double *x, double v[n][20]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    v[i][0] = 1;
    for (int j = 1; j < 20; j++)
      v[i][j] = v[i][j - 1] * x[i];
  }
}

// Fills a Vandermonde matrix.
void power_basis_rows_cpu_dynamic64(int n, const double *x, double v[n][20]) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    v[i][0] = 1;
    for (int j = 1; j < 20; j++)
      v[i][j] = v[i][j - 1] * x[i];
  }
}

// Fills a Vandermonde matrix.
void power_basis_rows_cpu_guided(int n, const double *x, double v[n][20]) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    v[i][0] = 1;
    for (int j = 1; j < 20; j++)
      v[i][j] = v[i][j - 1] * x[i];
  }
}
