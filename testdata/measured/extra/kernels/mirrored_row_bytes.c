// Mirrors each row of bytes.
void mirrored_row_bytes_serial(int n, int m, const char *a, char *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + m - 1 - j];
}

// Mirrors each row of bytes.
void mirrored_row_bytes_cpu(int n, int m, const char *a, char *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + m - 1 - j];
}

// Mirrors each row of bytes.
void mirrored_row_bytes_cpu_collapse(int n, int m, const char *a, char *b) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + m - 1 - j];
}

// Mirrors each row of bytes.
void mirrored_row_bytes_cpu_interchange(int n, int m, const char *a, char *b) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      b[i * m + j] = a[i * m + m - 1 - j];
}

// Mirrors each row of bytes.
void mirrored_row_bytes_cpu_simd(int n, int m, const char *a, char *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + m - 1 - j];
}

// Mirrors each row of bytes.
void mirrored_row_bytes_cpu_dynamic64(int n, int m, const char *a, char *b) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + m - 1 - j];
}

// Mirrors each row of bytes.
void mirrored_row_bytes_cpu_inner(int n, int m, const char *a, char *b) {
  for (int i = 0; i < n; i++)
    #pragma omp parallel for
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + m - 1 - j];
}
