// Multiplies many 4 by 4 matrices, in memory.
void four_square_products_serial(int n, const float *a, const float *b, float *c) {
  for (int r = 0; r < n; r++)
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) {
        c[16 * r + 4 * i + j] = 0;
        for (int k = 0; k < 4; k++)
          c[16 * r + 4 * i + j] += a[16 * r + 4 * i + k] * b[16 * r + 4 * k + j];
      }
}

// Multiplies many 4 by 4 matrices, in memory.
void four_square_products_cpu(int n, const float *a, const float *b, float *c) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++)
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) {
        c[16 * r + 4 * i + j] = 0;
        for (int k = 0; k < 4; k++)
          c[16 * r + 4 * i + j] += a[16 * r + 4 * i + k] * b[16 * r + 4 * k + j];
      }
}

// Multiplies many 4 by 4 matrices, in memory.
void four_square_products_cpu_collapse(int n, const float *a, const float *b, float *c) {
  #pragma omp parallel for collapse(3)
  for (int r = 0; r < n; r++)
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) {
        c[16 * r + 4 * i + j] = 0;
        for (int k = 0; k < 4; k++)
          c[16 * r + 4 * i + j] += a[16 * r + 4 * i + k] * b[16 * r + 4 * k + j];
      }
}

// Multiplies many 4 by 4 matrices, in memory.
void four_square_products_cpu_interchange(int n, const float *a, const float *b, float *c) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++)
    for (int j = 0; j < 4; j++)
      for (int i = 0; i < 4; i++) {
        c[16 * r + 4 * i + j] = 0;
        for (int k = 0; k < 4; k++)
          c[16 * r + 4 * i + j] += a[16 * r + 4 * i + k] * b[16 * r + 4 * k + j];
      }
}

// Multiplies many 4 by 4 matrices, in memory.
void four_square_products_cpu_dynamic1(int n, const float *a, const float *b, float *c) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int r = 0; r < n; r++)
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) {
        c[16 * r + 4 * i + j] = 0;
        for (int k = 0; k < 4; k++)
          c[16 * r + 4 * i + j] += a[16 * r + 4 * i + k] * b[16 * r + 4 * k + j];
      }
}

// Multiplies many 4 by 4 matrices, in memory.
void four_square_products_cpu_inner(int n, const float *a, const float *b, float *c) {
  for (int r = 0; r < n; r++)
    #pragma omp parallel for
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) {
        c[16 * r + 4 * i + j] = 0;
        for (int k = 0; k < 4; k++)
          c[16 * r + 4 * i + j] += a[16 * r + 4 * i + k] * b[16 * r + 4 * k + j];
      }
}
