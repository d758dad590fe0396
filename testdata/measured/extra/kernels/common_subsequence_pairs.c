// Finds the longest common subsequence of pairs of reads.
// loopcast: array a[n * 48] range(0, 3), b[n * 48] range(0, 3)
void common_subsequence_pairs_serial(int n, const char *a, const char *b, int *length) {
  for (int r = 0; r < n; r++) {
    int row[49];
    for (int j = 0; j <= 48; j++)
      row[j] = 0;
    for (int i = 0; i < 48; i++) {
      int diagonal = 0;
      for (int j = 1; j <= 48; j++) {
        int up = row[j];
        row[j] = a[r * 48 + i] == b[r * 48 + j - 1] ? diagonal + 1 : up > row[j - 1] ? up : row[j - 1];
        diagonal = up;
      }
    }
    length[r] = row[48];
  }
}

// Finds the longest common subsequence of pairs of reads.
// loopcast: array a[n * 48] range(0, 3), b[n * 48] range(0, 3)
void common_subsequence_pairs_cpu(int n, const char *a, const char *b, int *length) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    int row[49];
    for (int j = 0; j <= 48; j++)
      row[j] = 0;
    for (int i = 0; i < 48; i++) {
      int diagonal = 0;
      for (int j = 1; j <= 48; j++) {
        int up = row[j];
        row[j] = a[r * 48 + i] == b[r * 48 + j - 1] ? diagonal + 1 : up > row[j - 1] ? up : row[j - 1];
        diagonal = up;
      }
    }
    length[r] = row[48];
  }
}

// Finds the longest common subsequence of pairs of reads.
// loopcast: array a[n * 48] range(0, 3), b[n * 48] range(0, 3)
void common_subsequence_pairs_cpu_simd(int n, const char *a, const char *b, int *length) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    int row[49];
    #pragma omp simd
    for (int j = 0; j <= 48; j++)
      row[j] = 0;
    for (int i = 0; i < 48; i++) {
      int diagonal = 0;
      for (int j = 1; j <= 48; j++) {
        int up = row[j];
        row[j] = a[r * 48 + i] == b[r * 48 + j - 1] ? diagonal + 1 : up > row[j - 1] ? up : row[j - 1];
        diagonal = up;
      }
    }
    length[r] = row[48];
  }
}

// Finds the longest common subsequence of pairs of reads.
// loopcast: array a[n * 48] range(0, 3), b[n * 48] range(0, 3)
void common_subsequence_pairs_cpu_dynamic64(int n, const char *a, const char *b, int *length) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int r = 0; r < n; r++) {
    int row[49];
    for (int j = 0; j <= 48; j++)
      row[j] = 0;
    for (int i = 0; i < 48; i++) {
      int diagonal = 0;
      for (int j = 1; j <= 48; j++) {
        int up = row[j];
        row[j] = a[r * 48 + i] == b[r * 48 + j - 1] ? diagonal + 1 : up > row[j - 1] ? up : row[j - 1];
        diagonal = up;
      }
    }
    length[r] = row[48];
  }
}

// Finds the longest common subsequence of pairs of reads.
// loopcast: array a[n * 48] range(0, 3), b[n * 48] range(0, 3)
void common_subsequence_pairs_simd(int n, const char *a, const char *b, int *length) {
  for (int r = 0; r < n; r++) {
    int row[49];
    #pragma omp simd
    for (int j = 0; j <= 48; j++)
      row[j] = 0;
    for (int i = 0; i < 48; i++) {
      int diagonal = 0;
      for (int j = 1; j <= 48; j++) {
        int up = row[j];
        row[j] = a[r * 48 + i] == b[r * 48 + j - 1] ? diagonal + 1 : up > row[j - 1] ? up : row[j - 1];
        diagonal = up;
      }
    }
    length[r] = row[48];
  }
}
