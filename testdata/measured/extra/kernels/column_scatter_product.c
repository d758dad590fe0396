// Multiplies by a matrix in compressed columns.
// loopcast: array start[n + 1] offsets(9 * n), row[9 * n] index(n), v[9 * n], y[n]
void column_scatter_product_serial(int n, const int *start, const int *row, const float *v, const float *x, float *y) {
  for (int c = 0; c < n; c++)
    for (int k = start[c]; k < start[c + 1]; k++)
      y[row[k]] += v[k] * x[c];
}

// Multiplies by a matrix in compressed columns.
// loopcast: array start[n + 1] offsets(9 * n), row[9 * n] index(n), v[9 * n], y[n]
void column_scatter_product_cpu(int n, const int *start, const int *row, const float *v, const float *x, float *y) {
  #pragma omp parallel for
  for (int c = 0; c < n; c++)
    for (int k = start[c]; k < start[c + 1]; k++)
      #pragma omp atomic
      y[row[k]] += v[k] * x[c];
}

// Multiplies by a matrix in compressed columns.
// loopcast: array start[n + 1] offsets(9 * n), row[9 * n] index(n), v[9 * n], y[n]
void column_scatter_product_cpu_dynamic64(int n, const int *start, const int *row, const float *v, const float *x, float *y) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int c = 0; c < n; c++)
    for (int k = start[c]; k < start[c + 1]; k++)
      #pragma omp atomic
      y[row[k]] += v[k] * x[c];
}

// Multiplies by a matrix in compressed columns.
// loopcast: array start[n + 1] offsets(9 * n), row[9 * n] index(n), v[9 * n], y[n]
void column_scatter_product_cpu_guided(int n, const int *start, const int *row, const float *v, const float *x, float *y) {
  #pragma omp parallel for schedule(guided)
  for (int c = 0; c < n; c++)
    for (int k = start[c]; k < start[c + 1]; k++)
      #pragma omp atomic
      y[row[k]] += v[k] * x[c];
}
