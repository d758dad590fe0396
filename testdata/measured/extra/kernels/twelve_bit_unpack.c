// Unpacks samples of twelve bits.
void twelve_bit_unpack_serial(int n, const unsigned char *in, unsigned short *out) {
  for (int i = 0; i < n; i++) {
    out[2 * i] = in[3 * i] << 4 | in[3 * i + 1] >> 4;
    out[2 * i + 1] = (in[3 * i + 1] & 15) << 8 | in[3 * i + 2];
  }
}

// Unpacks samples of twelve bits.
void twelve_bit_unpack_cpu(int n, const unsigned char *in, unsigned short *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    out[2 * i] = in[3 * i] << 4 | in[3 * i + 1] >> 4;
    out[2 * i + 1] = (in[3 * i + 1] & 15) << 8 | in[3 * i + 2];
  }
}

// Unpacks samples of twelve bits.
void twelve_bit_unpack_cpu_simd(int n, const unsigned char *in, unsigned short *out) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    out[2 * i] = in[3 * i] << 4 | in[3 * i + 1] >> 4;
    out[2 * i + 1] = (in[3 * i + 1] & 15) << 8 | in[3 * i + 2];
  }
}

// Unpacks samples of twelve bits.
void twelve_bit_unpack_cpu_dynamic8(int n, const unsigned char *in, unsigned short *out) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    out[2 * i] = in[3 * i] << 4 | in[3 * i + 1] >> 4;
    out[2 * i + 1] = (in[3 * i + 1] & 15) << 8 | in[3 * i + 2];
  }
}

// Unpacks samples of twelve bits.
void twelve_bit_unpack_simd(int n, const unsigned char *in, unsigned short *out) {
  #pragma omp simd
  for (int i = 0; i < n; i++) {
    out[2 * i] = in[3 * i] << 4 | in[3 * i + 1] >> 4;
    out[2 * i + 1] = (in[3 * i + 1] & 15) << 8 | in[3 * i + 2];
  }
}
