// Multiplies integer matrices under min and plus.
void tropical_matrix_product_serial(int n, const int *a, const int *b, int *c) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        if (a[i * n + k] + b[k * n + j] < c[i * n + j])
          c[i * n + j] = a[i * n + k] + b[k * n + j];
}

// Multiplies integer matrices under min and plus.
void tropical_matrix_product_cpu(int n, const int *a, const int *b, int *c) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        if (a[i * n + k] + b[k * n + j] < c[i * n + j])
          c[i * n + j] = a[i * n + k] + b[k * n + j];
}

// Multiplies integer matrices under min and plus.
void tropical_matrix_product_cpu_interchange(int n, const int *a, const int *b, int *c) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if (a[i * n + k] + b[k * n + j] < c[i * n + j])
          c[i * n + j] = a[i * n + k] + b[k * n + j];
}

// Multiplies integer matrices under min and plus.
void tropical_matrix_product_cpu_simd(int n, const int *a, const int *b, int *c) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      #pragma omp simd
      for (int j = 0; j < n; j++)
        if (a[i * n + k] + b[k * n + j] < c[i * n + j])
          c[i * n + j] = a[i * n + k] + b[k * n + j];
}

// Multiplies integer matrices under min and plus.
void tropical_matrix_product_cpu_dynamic64(int n, const int *a, const int *b, int *c) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        if (a[i * n + k] + b[k * n + j] < c[i * n + j])
          c[i * n + j] = a[i * n + k] + b[k * n + j];
}

// Multiplies integer matrices under min and plus.
void tropical_matrix_product_interchange(int n, const int *a, const int *b, int *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if (a[i * n + k] + b[k * n + j] < c[i * n + j])
          c[i * n + j] = a[i * n + k] + b[k * n + j];
}
