// Takes the least of several hashes of each set.
void least_hash_signatures_serial(int n, int len, const unsigned *token, unsigned *signature) {
  for (int d = 0; d < n; d++)
    for (int h = 0; h < 16; h++) {
      unsigned least = -1;
      for (int k = 0; k < len; k++) {
        unsigned v = (token[d * len + k] + h) * (2654435761u + 2 * h);
        v ^= v >> 15;
        if (v < least)
          least = v;
      }
      signature[16 * d + h] = least;
    }
}

// Takes the least of several hashes of each set.
void least_hash_signatures_cpu(int n, int len, const unsigned *token, unsigned *signature) {
  #pragma omp parallel for
  for (int d = 0; d < n; d++)
    for (int h = 0; h < 16; h++) {
      unsigned least = -1;
      for (int k = 0; k < len; k++) {
        unsigned v = (token[d * len + k] + h) * (2654435761u + 2 * h);
        v ^= v >> 15;
        if (v < least)
          least = v;
      }
      signature[16 * d + h] = least;
    }
}

// Takes the least of several hashes of each set.
void least_hash_signatures_cpu_collapse(int n, int len, const unsigned *token, unsigned *signature) {
  #pragma omp parallel for collapse(2)
  for (int d = 0; d < n; d++)
    for (int h = 0; h < 16; h++) {
      unsigned least = -1;
      for (int k = 0; k < len; k++) {
        unsigned v = (token[d * len + k] + h) * (2654435761u + 2 * h);
        v ^= v >> 15;
        if (v < least)
          least = v;
      }
      signature[16 * d + h] = least;
    }
}

// Takes the least of several hashes of each set.
void least_hash_signatures_cpu_interchange(int n, int len, const unsigned *token, unsigned *signature) {
  #pragma omp parallel for
  for (int h = 0; h < 16; h++)
    for (int d = 0; d < n; d++) {
      unsigned least = -1;
      for (int k = 0; k < len; k++) {
        unsigned v = (token[d * len + k] + h) * (2654435761u + 2 * h);
        v ^= v >> 15;
        if (v < least)
          least = v;
      }
      signature[16 * d + h] = least;
    }
}

// Takes the least of several hashes of each set.
void least_hash_signatures_cpu_simd(int n, int len, const unsigned *token, unsigned *signature) {
  #pragma omp parallel for
  for (int d = 0; d < n; d++)
    for (int h = 0; h < 16; h++) {
      unsigned least = -1;
      #pragma omp simd reduction(min:least)
      for (int k = 0; k < len; k++) {
        unsigned v = (token[d * len + k] + h) * (2654435761u + 2 * h);
        v ^= v >> 15;
        if (v < least)
          least = v;
      }
      signature[16 * d + h] = least;
    }
}

// Takes the least of several hashes of each set.
void least_hash_signatures_cpu_dynamic64(int n, int len, const unsigned *token, unsigned *signature) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int d = 0; d < n; d++)
    for (int h = 0; h < 16; h++) {
      unsigned least = -1;
      for (int k = 0; k < len; k++) {
        unsigned v = (token[d * len + k] + h) * (2654435761u + 2 * h);
        v ^= v >> 15;
        if (v < least)
          least = v;
      }
      signature[16 * d + h] = least;
    }
}

// Takes the least of several hashes of each set.
void least_hash_signatures_cpu_guided(int n, int len, const unsigned *token, unsigned *signature) {
  #pragma omp parallel for schedule(guided)
  for (int d = 0; d < n; d++)
    for (int h = 0; h < 16; h++) {
      unsigned least = -1;
      for (int k = 0; k < len; k++) {
        unsigned v = (token[d * len + k] + h) * (2654435761u + 2 * h);
        v ^= v >> 15;
        if (v < least)
          least = v;
      }
      signature[16 * d + h] = least;
    }
}
