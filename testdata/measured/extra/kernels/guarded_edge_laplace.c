// Takes a Laplacian, testing for each edge.
// loopcast: array a[n * m]
void guarded_edge_laplace_serial(int n, int m, const double *a, double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double s = -4 * a[i * m + j];
      if (i > 0)
        s += a[(i - 1) * m + j];
      if (i < n - 1)
        s += a[(i + 1) * m + j];
      if (j > 0)
        s += a[i * m + j - 1];
      if (j < m - 1)
        s += a[i * m + j + 1];
      b[i * m + j] = s;
    }
}

// Takes a Laplacian, testing for each edge.
// loopcast: array a[n * m]
void guarded_edge_laplace_cpu(int n, int m, const double *a, double *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double s = -4 * a[i * m + j];
      if (i > 0)
        s += a[(i - 1) * m + j];
      if (i < n - 1)
        s += a[(i + 1) * m + j];
      if (j > 0)
        s += a[i * m + j - 1];
      if (j < m - 1)
        s += a[i * m + j + 1];
      b[i * m + j] = s;
    }
}

// Takes a Laplacian, testing for each edge.
// loopcast: array a[n * m]
void guarded_edge_laplace_cpu_collapse(int n, int m, const double *a, double *b) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double s = -4 * a[i * m + j];
      if (i > 0)
        s += a[(i - 1) * m + j];
      if (i < n - 1)
        s += a[(i + 1) * m + j];
      if (j > 0)
        s += a[i * m + j - 1];
      if (j < m - 1)
        s += a[i * m + j + 1];
      b[i * m + j] = s;
    }
}

// Takes a Laplacian, testing for each edge.
// loopcast: array a[n * m]
void guarded_edge_laplace_cpu_interchange(int n, int m, const double *a, double *b) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double s = -4 * a[i * m + j];
      if (i > 0)
        s += a[(i - 1) * m + j];
      if (i < n - 1)
        s += a[(i + 1) * m + j];
      if (j > 0)
        s += a[i * m + j - 1];
      if (j < m - 1)
        s += a[i * m + j + 1];
      b[i * m + j] = s;
    }
}

// Takes a Laplacian, testing for each edge.
// loopcast: array a[n * m]
void guarded_edge_laplace_cpu_simd(int n, int m, const double *a, double *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++) {
      double s = -4 * a[i * m + j];
      if (i > 0)
        s += a[(i - 1) * m + j];
      if (i < n - 1)
        s += a[(i + 1) * m + j];
      if (j > 0)
        s += a[i * m + j - 1];
      if (j < m - 1)
        s += a[i * m + j + 1];
      b[i * m + j] = s;
    }
}

// Takes a Laplacian, testing for each edge.
// loopcast: array a[n * m]
void guarded_edge_laplace_cpu_dynamic1(int n, int m, const double *a, double *b) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double s = -4 * a[i * m + j];
      if (i > 0)
        s += a[(i - 1) * m + j];
      if (i < n - 1)
        s += a[(i + 1) * m + j];
      if (j > 0)
        s += a[i * m + j - 1];
      if (j < m - 1)
        s += a[i * m + j + 1];
      b[i * m + j] = s;
    }
}

// Takes a Laplacian, testing for each edge.
// loopcast: array a[n * m]
void guarded_edge_laplace_simd(int n, int m, const double *a, double *b) {
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++) {
      double s = -4 * a[i * m + j];
      if (i > 0)
        s += a[(i - 1) * m + j];
      if (i < n - 1)
        s += a[(i + 1) * m + j];
      if (j > 0)
        s += a[i * m + j - 1];
      if (j < m - 1)
        s += a[i * m + j + 1];
      b[i * m + j] = s;
    }
}
