// Copies rows round a ring.
// loopcast: array a[n * m]
void ring_offset_copy_serial(int n, int m, const int *a, int *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + (j + i) % m];
}

// Copies rows round a ring.
// loopcast: array a[n * m]
void ring_offset_copy_cpu(int n, int m, const int *a, int *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + (j + i) % m];
}

// Copies rows round a ring.
// loopcast: array a[n * m]
void ring_offset_copy_cpu_collapse(int n, int m, const int *a, int *b) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + (j + i) % m];
}

// Copies rows round a ring.
// loopcast: array a[n * m]
void ring_offset_copy_cpu_interchange(int n, int m, const int *a, int *b) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      b[i * m + j] = a[i * m + (j + i) % m];
}

// Copies rows round a ring.
// loopcast: array a[n * m]
void ring_offset_copy_cpu_simd(int n, int m, const int *a, int *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + (j + i) % m];
}

// Copies rows round a ring.
// loopcast: array a[n * m]
void ring_offset_copy_cpu_dynamic64(int n, int m, const int *a, int *b) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + (j + i) % m];
}

// Copies rows round a ring.
// loopcast: array a[n * m]
void ring_offset_copy_simd(int n, int m, const int *a, int *b) {
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + (j + i) % m];
}
