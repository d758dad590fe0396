// Topples a sandpile once.
// loopcast: array a[(n + 2) * (m + 2)] range(0, 7)
void toppling_grain_sheet_serial(int n, int m, const int *a, int *b) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int p = i * (m + 2) + j;
      b[(i - 1) * m + j - 1] = a[p] % 4 + a[p - 1] / 4 + a[p + 1] / 4 + a[p - m - 2] / 4 + a[p + m + 2] / 4;
    }
}

// Topples a sandpile once.
// loopcast: array a[(n + 2) * (m + 2)] range(0, 7)
void toppling_grain_sheet_cpu(int n, int m, const int *a, int *b) {
  #pragma omp parallel for
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int p = i * (m + 2) + j;
      b[(i - 1) * m + j - 1] = a[p] % 4 + a[p - 1] / 4 + a[p + 1] / 4 + a[p - m - 2] / 4 + a[p + m + 2] / 4;
    }
}

// Topples a sandpile once.
// loopcast: array a[(n + 2) * (m + 2)] range(0, 7)
void toppling_grain_sheet_cpu_collapse(int n, int m, const int *a, int *b) {
  #pragma omp parallel for collapse(2)
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int p = i * (m + 2) + j;
      b[(i - 1) * m + j - 1] = a[p] % 4 + a[p - 1] / 4 + a[p + 1] / 4 + a[p - m - 2] / 4 + a[p + m + 2] / 4;
    }
}

// Topples a sandpile once.
// loopcast: array a[(n + 2) * (m + 2)] range(0, 7)
void toppling_grain_sheet_cpu_interchange(int n, int m, const int *a, int *b) {
  #pragma omp parallel for
  for (int j = 1; j <= m; j++)
    for (int i = 1; i <= n; i++) {
      int p = i * (m + 2) + j;
      b[(i - 1) * m + j - 1] = a[p] % 4 + a[p - 1] / 4 + a[p + 1] / 4 + a[p - m - 2] / 4 + a[p + m + 2] / 4;
    }
}

// Topples a sandpile once.
// loopcast: array a[(n + 2) * (m + 2)] range(0, 7)
void toppling_grain_sheet_cpu_simd(int n, int m, const int *a, int *b) {
  #pragma omp parallel for
  for (int i = 1; i <= n; i++)
    #pragma omp simd
    for (int j = 1; j <= m; j++) {
      int p = i * (m + 2) + j;
      b[(i - 1) * m + j - 1] = a[p] % 4 + a[p - 1] / 4 + a[p + 1] / 4 + a[p - m - 2] / 4 + a[p + m + 2] / 4;
    }
}

// Topples a sandpile once.
// loopcast: array a[(n + 2) * (m + 2)] range(0, 7)
void toppling_grain_sheet_cpu_dynamic1(int n, int m, const int *a, int *b) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int p = i * (m + 2) + j;
      b[(i - 1) * m + j - 1] = a[p] % 4 + a[p - 1] / 4 + a[p + 1] / 4 + a[p - m - 2] / 4 + a[p + m + 2] / 4;
    }
}

// Topples a sandpile once.
// loopcast: array a[(n + 2) * (m + 2)] range(0, 7)
void toppling_grain_sheet_interchange(int n, int m, const int *a, int *b) {
  for (int j = 1; j <= m; j++)
    for (int i = 1; i <= n; i++) {
      int p = i * (m + 2) + j;
      b[(i - 1) * m + j - 1] = a[p] % 4 + a[p - 1] / 4 + a[p + 1] / 4 + a[p - m - 2] / 4 + a[p + m + 2] / 4;
    }
}
