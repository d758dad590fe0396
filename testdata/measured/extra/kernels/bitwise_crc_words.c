// Takes a CRC of each word, bit by bit.
void bitwise_crc_words_serial(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++) {
    unsigned c = in[i];
    for (int b = 0; b < 32; b++)
      c = (c >> 1) ^ (0xEDB88320u & -(c & 1));
    out[i] = c;
  }
}

// Takes a CRC of each word, bit by bit.
void bitwise_crc_words_cpu(int n, const unsigned *in, unsigned *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned c = in[i];
    for (int b = 0; b < 32; b++)
      c = (c >> 1) ^ (0xEDB88320u & -(c & 1));
    out[i] = c;
  }
}

// Takes a CRC of each word, bit by bit.
void bitwise_crc_words_cpu_dynamic64(int n, const unsigned *in, unsigned *out) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    unsigned c = in[i];
    for (int b = 0; b < 32; b++)
      c = (c >> 1) ^ (0xEDB88320u & -(c & 1));
    out[i] = c;
  }
}
