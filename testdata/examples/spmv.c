// Multiplies a vector by a sparse matrix in compressed rows.
// loopcast: set n=200000 nnz=3000000
// loopcast: array start[n + 1] offsets(nnz), column[nnz] index(n), value[nnz], x[n]
void spmv(int n, int nnz, const int *start, const int *column, const double *value, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
      sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}
