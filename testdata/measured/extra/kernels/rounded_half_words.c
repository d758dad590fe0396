// Rounds floats to their upper halves.
void rounded_half_words_serial(long n, const unsigned *in, unsigned short *out) {
  for (long i = 0; i < n; i++)
    out[i] = (in[i] + 0x7fff + (in[i] >> 16 & 1)) >> 16;
}

// Rounds floats to their upper halves.
void rounded_half_words_cpu(long n, const unsigned *in, unsigned short *out) {
  #pragma omp parallel for
  for (long i = 0; i < n; i++)
    out[i] = (in[i] + 0x7fff + (in[i] >> 16 & 1)) >> 16;
}

// Rounds floats to their upper halves.
void rounded_half_words_cpu_simd(long n, const unsigned *in, unsigned short *out) {
  #pragma omp parallel for simd
  for (long i = 0; i < n; i++)
    out[i] = (in[i] + 0x7fff + (in[i] >> 16 & 1)) >> 16;
}

// Rounds floats to their upper halves.
void rounded_half_words_cpu_dynamic1(long n, const unsigned *in, unsigned short *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (long i = 0; i < n; i++)
    out[i] = (in[i] + 0x7fff + (in[i] >> 16 & 1)) >> 16;
}

// Rounds floats to their upper halves.
void rounded_half_words_simd(long n, const unsigned *in, unsigned short *out) {
  #pragma omp simd
  for (long i = 0; i < n; i++)
    out[i] = (in[i] + 0x7fff + (in[i] >> 16 & 1)) >> 16;
}
