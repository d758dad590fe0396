// Averages a matrix with its transpose.
void symmetric_part_average_serial(int n, const double *a, double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i * n + j] = 0.5 * (a[i * n + j] + a[j * n + i]);
}

// Averages a matrix with its transpose.
void symmetric_part_average_cpu(int n, const double *a, double *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i * n + j] = 0.5 * (a[i * n + j] + a[j * n + i]);
}

// Averages a matrix with its transpose.
void symmetric_part_average_cpu_collapse(int n, const double *a, double *b) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i * n + j] = 0.5 * (a[i * n + j] + a[j * n + i]);
}

// Averages a matrix with its transpose.
void symmetric_part_average_cpu_interchange(int n, const double *a, double *b) {
  #pragma omp parallel for
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      b[i * n + j] = 0.5 * (a[i * n + j] + a[j * n + i]);
}

// Averages a matrix with its transpose.
void symmetric_part_average_cpu_simd(int n, const double *a, double *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < n; j++)
      b[i * n + j] = 0.5 * (a[i * n + j] + a[j * n + i]);
}

// Averages a matrix with its transpose.
void symmetric_part_average_cpu_dynamic64(int n, const double *a, double *b) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i * n + j] = 0.5 * (a[i * n + j] + a[j * n + i]);
}

// Averages a matrix with its transpose.
void symmetric_part_average_simd(int n, const double *a, double *b) {
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < n; j++)
      b[i * n + j] = 0.5 * (a[i * n + j] + a[j * n + i]);
}
