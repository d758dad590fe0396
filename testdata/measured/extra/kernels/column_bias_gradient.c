// Sums a gradient over the batch.
void column_bias_gradient_serial(int n, int d, const float *g, float *b) {
  for (int j = 0; j < d; j++) {
    b[j] = 0;
    for (int i = 0; i < n; i++)
      b[j] += g[i * d + j];
  }
}

// Sums a gradient over the batch.
void column_bias_gradient_cpu(int n, int d, const float *g, float *b) {
  #pragma omp parallel for
  for (int j = 0; j < d; j++) {
    b[j] = 0;
    for (int i = 0; i < n; i++)
      b[j] += g[i * d + j];
  }
}

// Sums a gradient over the batch.
void column_bias_gradient_cpu_dynamic64(int n, int d, const float *g, float *b) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int j = 0; j < d; j++) {
    b[j] = 0;
    for (int i = 0; i < n; i++)
      b[j] += g[i * d + j];
  }
}
