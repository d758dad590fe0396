// Reverses the bits of each word.
void reversed_bit_words_serial(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++) {
    unsigned v = in[i];
    v = (v >> 1 & 0x55555555) | (v & 0x55555555) << 1;
    v = (v >> 2 & 0x33333333) | (v & 0x33333333) << 2;
    v = (v >> 4 & 0x0f0f0f0f) | (v & 0x0f0f0f0f) << 4;
    v = (v >> 8 & 0x00ff00ff) | (v & 0x00ff00ff) << 8;
    out[i] = v >> 16 | v << 16;
  }
}

// Reverses the bits of each word.
void reversed_bit_words_cpu(int n, const unsigned *in, unsigned *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned v = in[i];
    v = (v >> 1 & 0x55555555) | (v & 0x55555555) << 1;
    v = (v >> 2 & 0x33333333) | (v & 0x33333333) << 2;
    v = (v >> 4 & 0x0f0f0f0f) | (v & 0x0f0f0f0f) << 4;
    v = (v >> 8 & 0x00ff00ff) | (v & 0x00ff00ff) << 8;
    out[i] = v >> 16 | v << 16;
  }
}

// Reverses the bits of each word.
void reversed_bit_words_cpu_simd(int n, const unsigned *in, unsigned *out) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    unsigned v = in[i];
    v = (v >> 1 & 0x55555555) | (v & 0x55555555) << 1;
    v = (v >> 2 & 0x33333333) | (v & 0x33333333) << 2;
    v = (v >> 4 & 0x0f0f0f0f) | (v & 0x0f0f0f0f) << 4;
    v = (v >> 8 & 0x00ff00ff) | (v & 0x00ff00ff) << 8;
    out[i] = v >> 16 | v << 16;
  }
}

// Reverses the bits of each word.
void reversed_bit_words_cpu_dynamic64(int n, const unsigned *in, unsigned *out) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    unsigned v = in[i];
    v = (v >> 1 & 0x55555555) | (v & 0x55555555) << 1;
    v = (v >> 2 & 0x33333333) | (v & 0x33333333) << 2;
    v = (v >> 4 & 0x0f0f0f0f) | (v & 0x0f0f0f0f) << 4;
    v = (v >> 8 & 0x00ff00ff) | (v & 0x00ff00ff) << 8;
    out[i] = v >> 16 | v << 16;
  }
}
