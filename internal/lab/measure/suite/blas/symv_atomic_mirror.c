// Symmetric matrix-vector product reading only the upper triangle; mirrored terms are added atomically.
// loopcast: sizes n=304
// loopcast: sizes n=861
// loopcast: sizes n=3439
// loopcast: sizes n=5643
void symv_atomic_mirror_serial(int n, const double *s, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double own = s[i * n + i] * x[i];
    for (int j = i + 1; j < n; j++) {
      double e = s[i * n + j];
      own += e * x[j];
      y[j] += e * x[i];
    }
    y[i] += own;
  }
}
