// Takes an Adler checksum of each block.
void adler_block_sums_serial(int n, int len, const unsigned char *text, unsigned *out) {
  for (int r = 0; r < n; r++) {
    unsigned a = 1, b = 0;
    for (int k = 0; k < len; k++) {
      a = (a + text[r * len + k]) % 65521;
      b = (b + a) % 65521;
    }
    out[r] = b << 16 | a;
  }
}

// Takes an Adler checksum of each block.
void adler_block_sums_cpu(int n, int len, const unsigned char *text, unsigned *out) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    unsigned a = 1, b = 0;
    for (int k = 0; k < len; k++) {
      a = (a + text[r * len + k]) % 65521;
      b = (b + a) % 65521;
    }
    out[r] = b << 16 | a;
  }
}

// Takes an Adler checksum of each block.
void adler_block_sums_cpu_dynamic8(int n, int len, const unsigned char *text, unsigned *out) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int r = 0; r < n; r++) {
    unsigned a = 1, b = 0;
    for (int k = 0; k < len; k++) {
      a = (a + text[r * len + k]) % 65521;
      b = (b + a) % 65521;
    }
    out[r] = b << 16 | a;
  }
}
