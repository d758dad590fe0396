// Passes bytes through a table.
// loopcast: array curve[256]
void byte_curve_lookup_serial(long n, const unsigned char *in, const unsigned char *curve, unsigned char *out) {
  for (long i = 0; i < n; i++)
    out[i] = curve[in[i]];
}

// Passes bytes through a table.
// loopcast: array curve[256]
void byte_curve_lookup_cpu(long n, const unsigned char *in, const unsigned char *curve, unsigned char *out) {
  #pragma omp parallel for
  for (long i = 0; i < n; i++)
    out[i] = curve[in[i]];
}

// Passes bytes through a table.
// loopcast: array curve[256]
void byte_curve_lookup_cpu_simd(long n, const unsigned char *in, const unsigned char *curve, unsigned char *out) {
  #pragma omp parallel for simd
  for (long i = 0; i < n; i++)
    out[i] = curve[in[i]];
}

// Passes bytes through a table.
// loopcast: array curve[256]
void byte_curve_lookup_cpu_dynamic1(long n, const unsigned char *in, const unsigned char *curve, unsigned char *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (long i = 0; i < n; i++)
    out[i] = curve[in[i]];
}

// Passes bytes through a table.
// loopcast: array curve[256]
void byte_curve_lookup_cpu_guided(long n, const unsigned char *in, const unsigned char *curve, unsigned char *out) {
  #pragma omp parallel for schedule(guided)
  for (long i = 0; i < n; i++)
    out[i] = curve[in[i]];
}
