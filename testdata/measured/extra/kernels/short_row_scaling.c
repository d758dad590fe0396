// Scales rows of about three entries.
// loopcast: array start[n + 1] offsets(3 * n), v[3 * n], out[3 * n]
void short_row_scaling_serial(int n, const int *start, const double *v, double *out) {
  for (int r = 0; r < n; r++) {
    double s = 0, q = 0;
    for (int k = start[r]; k < start[r + 1]; k++)
      s += v[k];
    for (int k = start[r]; k < start[r + 1]; k++)
      q += (v[k] / s) * (v[k] / s);
    out[r] = q;
  }
}

// Scales rows of about three entries.
// loopcast: array start[n + 1] offsets(3 * n), v[3 * n], out[3 * n]
void short_row_scaling_cpu(int n, const int *start, const double *v, double *out) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    double s = 0, q = 0;
    for (int k = start[r]; k < start[r + 1]; k++)
      s += v[k];
    for (int k = start[r]; k < start[r + 1]; k++)
      q += (v[k] / s) * (v[k] / s);
    out[r] = q;
  }
}

// Scales rows of about three entries.
// loopcast: array start[n + 1] offsets(3 * n), v[3 * n], out[3 * n]
void short_row_scaling_cpu_simd(int n, const int *start, const double *v, double *out) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    double s = 0, q = 0;
    #pragma omp simd reduction(+:s)
    for (int k = start[r]; k < start[r + 1]; k++)
      s += v[k];
    #pragma omp simd reduction(+:q)
    for (int k = start[r]; k < start[r + 1]; k++)
      q += (v[k] / s) * (v[k] / s);
    out[r] = q;
  }
}

// Scales rows of about three entries.
// loopcast: array start[n + 1] offsets(3 * n), v[3 * n], out[3 * n]
void short_row_scaling_cpu_dynamic64(int n, const int *start, const double *v, double *out) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int r = 0; r < n; r++) {
    double s = 0, q = 0;
    for (int k = start[r]; k < start[r + 1]; k++)
      s += v[k];
    for (int k = start[r]; k < start[r + 1]; k++)
      q += (v[k] / s) * (v[k] / s);
    out[r] = q;
  }
}

// Scales rows of about three entries.
// loopcast: array start[n + 1] offsets(3 * n), v[3 * n], out[3 * n]
void short_row_scaling_cpu_guided(int n, const int *start, const double *v, double *out) {
  #pragma omp parallel for schedule(guided)
  for (int r = 0; r < n; r++) {
    double s = 0, q = 0;
    for (int k = start[r]; k < start[r + 1]; k++)
      s += v[k];
    for (int k = start[r]; k < start[r + 1]; k++)
      q += (v[k] / s) * (v[k] / s);
    out[r] = q;
  }
}
