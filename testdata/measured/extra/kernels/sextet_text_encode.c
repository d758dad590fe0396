// Encodes bytes as base 64.
// loopcast: array alphabet[64]
void sextet_text_encode_serial(int n, const unsigned char *in, const char *alphabet, char *out) {
  for (int i = 0; i < n; i++) {
    unsigned v = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    for (int k = 0; k < 4; k++)
      out[4 * i + k] = alphabet[v >> (18 - 6 * k) & 63];
  }
}

// Encodes bytes as base 64.
// loopcast: array alphabet[64]
void sextet_text_encode_cpu(int n, const unsigned char *in, const char *alphabet, char *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned v = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    for (int k = 0; k < 4; k++)
      out[4 * i + k] = alphabet[v >> (18 - 6 * k) & 63];
  }
}

// Encodes bytes as base 64.
// loopcast: array alphabet[64]
void sextet_text_encode_cpu_simd(int n, const unsigned char *in, const char *alphabet, char *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned v = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    #pragma omp simd
    for (int k = 0; k < 4; k++)
      out[4 * i + k] = alphabet[v >> (18 - 6 * k) & 63];
  }
}

// Encodes bytes as base 64.
// loopcast: array alphabet[64]
void sextet_text_encode_cpu_dynamic1(int n, const unsigned char *in, const char *alphabet, char *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    unsigned v = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    for (int k = 0; k < 4; k++)
      out[4 * i + k] = alphabet[v >> (18 - 6 * k) & 63];
  }
}

// Encodes bytes as base 64.
// loopcast: array alphabet[64]
void sextet_text_encode_cpu_guided(int n, const unsigned char *in, const char *alphabet, char *out) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    unsigned v = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    for (int k = 0; k < 4; k++)
      out[4 * i + k] = alphabet[v >> (18 - 6 * k) & 63];
  }
}
