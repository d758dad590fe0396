// Counts the mismatches between all reads.
void read_mismatch_table_serial(int n, int len, const unsigned char *read, int *d) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int c = 0;
      for (int k = 0; k < len; k++)
        if (read[i * len + k] != read[j * len + k])
          c++;
      d[i * n + j] = c;
    }
}

// Counts the mismatches between all reads.
void read_mismatch_table_cpu(int n, int len, const unsigned char *read, int *d) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int c = 0;
      for (int k = 0; k < len; k++)
        if (read[i * len + k] != read[j * len + k])
          c++;
      d[i * n + j] = c;
    }
}

// Counts the mismatches between all reads.
void read_mismatch_table_cpu_collapse(int n, int len, const unsigned char *read, int *d) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int c = 0;
      for (int k = 0; k < len; k++)
        if (read[i * len + k] != read[j * len + k])
          c++;
      d[i * n + j] = c;
    }
}

// Counts the mismatches between all reads.
void read_mismatch_table_cpu_interchange(int n, int len, const unsigned char *read, int *d) {
  #pragma omp parallel for
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      int c = 0;
      for (int k = 0; k < len; k++)
        if (read[i * len + k] != read[j * len + k])
          c++;
      d[i * n + j] = c;
    }
}

// Counts the mismatches between all reads.
void read_mismatch_table_cpu_simd(int n, int len, const unsigned char *read, int *d) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int c = 0;
      #pragma omp simd reduction(+:c)
      for (int k = 0; k < len; k++)
        if (read[i * len + k] != read[j * len + k])
          c++;
      d[i * n + j] = c;
    }
}

// Counts the mismatches between all reads.
void read_mismatch_table_cpu_dynamic8(int n, int len, const unsigned char *read, int *d) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int c = 0;
      for (int k = 0; k < len; k++)
        if (read[i * len + k] != read[j * len + k])
          c++;
      d[i * n + j] = c;
    }
}

// Counts the mismatches between all reads.
void read_mismatch_table_simd(int n, int len, const unsigned char *read, int *d) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int c = 0;
      #pragma omp simd reduction(+:c)
      for (int k = 0; k < len; k++)
        if (read[i * len + k] != read[j * len + k])
          c++;
      d[i * n + j] = c;
    }
}
