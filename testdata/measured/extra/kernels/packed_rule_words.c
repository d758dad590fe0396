// Steps a line of cells, 64 to a word.
void packed_rule_words_serial(int n, int steps, unsigned long *a, unsigned long *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i <= n; i++)
      b[i] = (a[i] << 1 | a[i - 1] >> 63) ^ (a[i] | a[i] >> 1 | a[i + 1] << 63);
    for (int i = 1; i <= n; i++)
      a[i] = b[i];
  }
}

// Steps a line of cells, 64 to a word.
void packed_rule_words_cpu(int n, int steps, unsigned long *a, unsigned long *b) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for
    for (int i = 1; i <= n; i++)
      b[i] = (a[i] << 1 | a[i - 1] >> 63) ^ (a[i] | a[i] >> 1 | a[i + 1] << 63);
    #pragma omp parallel for
    for (int i = 1; i <= n; i++)
      a[i] = b[i];
  }
}

// Steps a line of cells, 64 to a word.
void packed_rule_words_cpu_simd(int n, int steps, unsigned long *a, unsigned long *b) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for simd
    for (int i = 1; i <= n; i++)
      b[i] = (a[i] << 1 | a[i - 1] >> 63) ^ (a[i] | a[i] >> 1 | a[i + 1] << 63);
    #pragma omp parallel for simd
    for (int i = 1; i <= n; i++)
      a[i] = b[i];
  }
}

// Steps a line of cells, 64 to a word.
void packed_rule_words_cpu_dynamic8(int n, int steps, unsigned long *a, unsigned long *b) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 1; i <= n; i++)
      b[i] = (a[i] << 1 | a[i - 1] >> 63) ^ (a[i] | a[i] >> 1 | a[i + 1] << 63);
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 1; i <= n; i++)
      a[i] = b[i];
  }
}

// Steps a line of cells, 64 to a word.
void packed_rule_words_cpu_guided(int n, int steps, unsigned long *a, unsigned long *b) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for schedule(guided)
    for (int i = 1; i <= n; i++)
      b[i] = (a[i] << 1 | a[i - 1] >> 63) ^ (a[i] | a[i] >> 1 | a[i + 1] << 63);
    #pragma omp parallel for schedule(guided)
    for (int i = 1; i <= n; i++)
      a[i] = b[i];
  }
}
