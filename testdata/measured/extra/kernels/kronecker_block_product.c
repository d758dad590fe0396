// Forms a Kronecker product.
void kronecker_block_product_serial(int n, int m, const double a[n][n], const double b[m][m], double c[n][m][n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        for (int l = 0; l < m; l++)
          c[i][k][j][l] = a[i][j] * b[k][l];
}

// Forms a Kronecker product.
void kronecker_block_product_cpu(int n, int m, const double a[n][n], const double b[m][m], double c[n][m][n][m]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        for (int l = 0; l < m; l++)
          c[i][k][j][l] = a[i][j] * b[k][l];
}

// Forms a Kronecker product.
void kronecker_block_product_cpu_collapse(int n, int m, const double a[n][n], const double b[m][m], double c[n][m][n][m]) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        for (int l = 0; l < m; l++)
          c[i][k][j][l] = a[i][j] * b[k][l];
}

// Forms a Kronecker product.
void kronecker_block_product_cpu_simd(int n, int m, const double a[n][n], const double b[m][m], double c[n][m][n][m]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        #pragma omp simd
        for (int l = 0; l < m; l++)
          c[i][k][j][l] = a[i][j] * b[k][l];
}

// Forms a Kronecker product.
void kronecker_block_product_cpu_dynamic1(int n, int m, const double a[n][n], const double b[m][m], double c[n][m][n][m]) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        for (int l = 0; l < m; l++)
          c[i][k][j][l] = a[i][j] * b[k][l];
}

// Forms a Kronecker product.
void kronecker_block_product_cpu_inner(int n, int m, const double a[n][n], const double b[m][m], double c[n][m][n][m]) {
  for (int i = 0; i < n; i++)
    #pragma omp parallel for
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        for (int l = 0; l < m; l++)
          c[i][k][j][l] = a[i][j] * b[k][l];
}
