// CSR matrix-vector product with uniformly random columns.
// loopcast: sizes rows=7083 cols=179176 avg=13
// loopcast: sizes rows=797 cols=14681 avg=340
// loopcast: sizes rows=48742 cols=196668 avg=23
// loopcast: sizes rows=385643 cols=6720 avg=14
// loopcast: array ptr[rows+1] offsets(rows*avg)
// loopcast: array col[rows*avg] index(cols)
// loopcast: array val[rows*avg], x[cols], y[rows]
void scattered_csr_apply_serial(int rows, int cols, int avg, const int *ptr, const int *col, const double *val, const double *x, double *y) {
  for (int r = 0; r < rows; r++) {
    double sum = 0.0;
    for (int k = ptr[r]; k < ptr[r + 1]; k++)
      sum += val[k] * x[col[k]];
    y[r] = sum;
  }
}
