// Counts each row's entries above a level.
void dense_nonzero_counts_serial(int n, int m, const double *a, int *count) {
  for (int i = 0; i < n; i++) {
    int c = 0;
    for (int j = 0; j < m; j++)
      if (a[i * m + j] > 1.4)
        c++;
    count[i] = c;
  }
}

// Counts each row's entries above a level.
void dense_nonzero_counts_cpu(int n, int m, const double *a, int *count) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int c = 0;
    for (int j = 0; j < m; j++)
      if (a[i * m + j] > 1.4)
        c++;
    count[i] = c;
  }
}

// Counts each row's entries above a level.
void dense_nonzero_counts_cpu_simd(int n, int m, const double *a, int *count) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int c = 0;
    #pragma omp simd reduction(+:c)
    for (int j = 0; j < m; j++)
      if (a[i * m + j] > 1.4)
        c++;
    count[i] = c;
  }
}

// Counts each row's entries above a level.
void dense_nonzero_counts_cpu_dynamic1(int n, int m, const double *a, int *count) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    int c = 0;
    for (int j = 0; j < m; j++)
      if (a[i * m + j] > 1.4)
        c++;
    count[i] = c;
  }
}
