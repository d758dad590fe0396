// Damped Jacobi iterations on a dense, diagonally dominant system.
// loopcast: sizes n=150 iters=5 omega=0.8
// loopcast: sizes n=145 iters=13 omega=0.8
// loopcast: sizes n=248 iters=15 omega=0.8
// loopcast: sizes n=370 iters=18 omega=0.8
void damped_jacobi_dense_serial(int n, int iters, double omega, const double *a, const double *rhs, double *x, double *next) {
  for (int it = 0; it < iters; ++it) {
    for (int i = 0; i < n; ++i) {
      double off = 0.0;
      for (int j = 0; j < n; ++j)
        if (j != i) off += a[i * n + j] * x[j];
      next[i] = (rhs[i] - off) / (a[i * n + i] + 2.0 * n);
    }
    for (int i = 0; i < n; ++i) x[i] += omega * (next[i] - x[i]);
  }
}
