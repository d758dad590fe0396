// y = alpha*A^T x + beta*y, each output walking down one column of a row-major matrix.
// loopcast: sizes rows=6453 cols=29 alpha=1.25 beta=0.5
// loopcast: sizes rows=8489 cols=30 alpha=1.25 beta=0.5
// loopcast: sizes rows=9921 cols=320 alpha=1.25 beta=0.5
// loopcast: sizes rows=40298 cols=201 alpha=1.25 beta=0.5
void gemvt_column_walk_serial(int rows, int cols, float alpha, float beta, float A[rows][cols], float x[rows], float y[cols]) {
  for (int j = 0; j < cols; j++) {
    float t = 0.0f;
    for (int i = 0; i < rows; i++)
      t += A[i][j] * x[i];
    y[j] = alpha * t + beta * y[j];
  }
}
