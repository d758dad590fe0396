// Forward substitution for many right-hand sides, each stored contiguously.
// loopcast: sizes n=19 nrhs=473
// loopcast: sizes n=20 nrhs=3355
// loopcast: sizes n=1449 nrhs=7
// loopcast: sizes n=189 nrhs=1700
void forward_subst_multirhs_serial(long n, long nrhs, const float *L, const float *B, float *X) {
  for (long r = 0; r < nrhs; r++) {
    float *x = &X[r * n];
    for (long i = 0; i < n; i++) {
      float s = B[r * n + i];
      for (long k = 0; k < i; k++) s -= L[i * n + k] * x[k];
      x[i] = s / (L[i * n + i] + (float)n);
    }
  }
}
