// Bilinear form of a shared matrix for many pairs of vectors.

// loopcast: sizes nb=919 n=10
// loopcast: sizes nb=141 n=149
// loopcast: sizes nb=152 n=138
// loopcast: sizes nb=11184 n=44
void batched_quadratic_forms_serial(long nb, long n, const double *restrict a, const double *restrict x, const double *restrict y, double *restrict q) {
  for (long b = 0; b < nb; b++) {
    double total = 0;
    for (long i = 0; i < n; i++) {
      double s = 0;
      for (long j = 0; j < n; j++) s += a[i * n + j] * y[j * nb + b];
      total += x[i * nb + b] * s;
    }
    q[b] = total;
  }
}
