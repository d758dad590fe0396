// Chebyshev-style polynomial smoothing with a diagonally dominant CSR matrix.
// loopcast: sizes n=3229 nz=28 degree=2
// loopcast: sizes n=31550 nz=10 degree=2
// loopcast: sizes n=7812 nz=58 degree=15
// loopcast: sizes n=218205 nz=4 degree=10
// loopcast: array rp[n+1] offsets(n*nz)
// loopcast: array cj[n*nz] index(n)
// loopcast: array av[n*nz], rhs[n], x[n], dir[n]
void chebyshev_csr_smoother_serial(int n, int nz, int degree, const long *rp, const int *cj, const double *av, const double *rhs, double *x, double *dir) {
  {
    for (int i = 0; i < n; i++) {
      x[i] = 0.0;
      dir[i] = 0.0;
    }
    for (int k = 0; k < degree; k++) {
      double beta = 0.2 * k / (k + 2.0);
      for (int i = 0; i < n; i++) {
        double r = rhs[i] - 4.0 * nz * x[i];
        for (long p = rp[i]; p < rp[i + 1]; p++)
          r += av[p] * x[cj[p]];
        dir[i] = beta * dir[i] + r / (4.0 * nz);
      }
      for (int i = 0; i < n; i++)
        x[i] += dir[i];
    }
  }
}
