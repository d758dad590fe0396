// Fills a stack of identity matrices.
void zeroed_identity_stack_serial(int n, int m, double a[n][m][m]) {
  for (int r = 0; r < n; r++) {
    for (int i = 0; i < m; i++)
      for (int j = 0; j < m; j++)
        a[r][i][j] = 0;
    for (int i = 0; i < m; i++)
      a[r][i][i] = 1;
  }
}

// Fills a stack of identity matrices.
void zeroed_identity_stack_cpu(int n, int m, double a[n][m][m]) {
  for (int r = 0; r < n; r++) {
    #pragma omp parallel for
    for (int i = 0; i < m; i++)
      for (int j = 0; j < m; j++)
        a[r][i][j] = 0;
    #pragma omp parallel for
    for (int i = 0; i < m; i++)
      a[r][i][i] = 1;
  }
}

// Fills a stack of identity matrices.
void zeroed_identity_stack_cpu_collapse(int n, int m, double a[n][m][m]) {
  for (int r = 0; r < n; r++) {
    #pragma omp parallel for collapse(2)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < m; j++)
        a[r][i][j] = 0;
    #pragma omp parallel for
    for (int i = 0; i < m; i++)
      a[r][i][i] = 1;
  }
}

// Fills a stack of identity matrices.
void zeroed_identity_stack_cpu_interchange(int n, int m, double a[n][m][m]) {
  for (int r = 0; r < n; r++) {
    #pragma omp parallel for
    for (int j = 0; j < m; j++)
      for (int i = 0; i < m; i++)
        a[r][i][j] = 0;
    #pragma omp parallel for
    for (int i = 0; i < m; i++)
      a[r][i][i] = 1;
  }
}

// Fills a stack of identity matrices.
void zeroed_identity_stack_cpu_simd(int n, int m, double a[n][m][m]) {
  for (int r = 0; r < n; r++) {
    #pragma omp parallel for
    for (int i = 0; i < m; i++)
      #pragma omp simd
      for (int j = 0; j < m; j++)
        a[r][i][j] = 0;
    #pragma omp parallel for simd
    for (int i = 0; i < m; i++)
      a[r][i][i] = 1;
  }
}

// Fills a stack of identity matrices.
void zeroed_identity_stack_cpu_dynamic8(int n, int m, double a[n][m][m]) {
  for (int r = 0; r < n; r++) {
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < m; j++)
        a[r][i][j] = 0;
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 0; i < m; i++)
      a[r][i][i] = 1;
  }
}

// Fills a stack of identity matrices.
void zeroed_identity_stack_simd(int n, int m, double a[n][m][m]) {
  for (int r = 0; r < n; r++) {
    for (int i = 0; i < m; i++)
      #pragma omp simd
      for (int j = 0; j < m; j++)
        a[r][i][j] = 0;
    #pragma omp simd
    for (int i = 0; i < m; i++)
      a[r][i][i] = 1;
  }
}
