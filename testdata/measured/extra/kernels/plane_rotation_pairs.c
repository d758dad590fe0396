// Rotates pairs of rows in place.
void plane_rotation_pairs_serial(int n, int m, double a[n][2][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double x = a[i][0][j], y = a[i][1][j];
      a[i][0][j] = 0.6 * x + 0.8 * y;
      a[i][1][j] = 0.6 * y - 0.8 * x;
    }
}

// Rotates pairs of rows in place.
void plane_rotation_pairs_cpu(int n, int m, double a[n][2][m]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double x = a[i][0][j], y = a[i][1][j];
      a[i][0][j] = 0.6 * x + 0.8 * y;
      a[i][1][j] = 0.6 * y - 0.8 * x;
    }
}

// Rotates pairs of rows in place.
void plane_rotation_pairs_cpu_collapse(int n, int m, double a[n][2][m]) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double x = a[i][0][j], y = a[i][1][j];
      a[i][0][j] = 0.6 * x + 0.8 * y;
      a[i][1][j] = 0.6 * y - 0.8 * x;
    }
}

// Rotates pairs of rows in place.
void plane_rotation_pairs_cpu_interchange(int n, int m, double a[n][2][m]) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double x = a[i][0][j], y = a[i][1][j];
      a[i][0][j] = 0.6 * x + 0.8 * y;
      a[i][1][j] = 0.6 * y - 0.8 * x;
    }
}

// Rotates pairs of rows in place.
void plane_rotation_pairs_cpu_simd(int n, int m, double a[n][2][m]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++) {
      double x = a[i][0][j], y = a[i][1][j];
      a[i][0][j] = 0.6 * x + 0.8 * y;
      a[i][1][j] = 0.6 * y - 0.8 * x;
    }
}

// Rotates pairs of rows in place.
void plane_rotation_pairs_cpu_dynamic64(int n, int m, double a[n][2][m]) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double x = a[i][0][j], y = a[i][1][j];
      a[i][0][j] = 0.6 * x + 0.8 * y;
      a[i][1][j] = 0.6 * y - 0.8 * x;
    }
}

// Rotates pairs of rows in place.
void plane_rotation_pairs_interchange(int n, int m, double a[n][2][m]) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double x = a[i][0][j], y = a[i][1][j];
      a[i][0][j] = 0.6 * x + 0.8 * y;
      a[i][1][j] = 0.6 * y - 0.8 * x;
    }
}
