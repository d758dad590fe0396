// Sorts short rows by bubbling.
void bubble_sort_dozens_serial(int n, const int *in, int *out) {
  for (int r = 0; r < n; r++) {
    int v[24];
    for (int i = 0; i < 24; i++)
      v[i] = in[r * 24 + i];
    for (int i = 0; i < 23; i++)
      for (int j = 0; j < 23 - i; j++)
        if (v[j] > v[j + 1]) {
          int t = v[j];
          v[j] = v[j + 1];
          v[j + 1] = t;
        }
    for (int i = 0; i < 24; i++)
      out[r * 24 + i] = v[i];
  }
}

// Sorts short rows by bubbling.
void bubble_sort_dozens_cpu(int n, const int *in, int *out) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    int v[24];
    for (int i = 0; i < 24; i++)
      v[i] = in[r * 24 + i];
    for (int i = 0; i < 23; i++)
      for (int j = 0; j < 23 - i; j++)
        if (v[j] > v[j + 1]) {
          int t = v[j];
          v[j] = v[j + 1];
          v[j + 1] = t;
        }
    for (int i = 0; i < 24; i++)
      out[r * 24 + i] = v[i];
  }
}

// Sorts short rows by bubbling.
void bubble_sort_dozens_cpu_simd(int n, const int *in, int *out) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    int v[24];
    #pragma omp simd
    for (int i = 0; i < 24; i++)
      v[i] = in[r * 24 + i];
    for (int i = 0; i < 23; i++)
      for (int j = 0; j < 23 - i; j++)
        if (v[j] > v[j + 1]) {
          int t = v[j];
          v[j] = v[j + 1];
          v[j + 1] = t;
        }
    #pragma omp simd
    for (int i = 0; i < 24; i++)
      out[r * 24 + i] = v[i];
  }
}

// Sorts short rows by bubbling.
void bubble_sort_dozens_cpu_dynamic64(int n, const int *in, int *out) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int r = 0; r < n; r++) {
    int v[24];
    for (int i = 0; i < 24; i++)
      v[i] = in[r * 24 + i];
    for (int i = 0; i < 23; i++)
      for (int j = 0; j < 23 - i; j++)
        if (v[j] > v[j + 1]) {
          int t = v[j];
          v[j] = v[j + 1];
          v[j + 1] = t;
        }
    for (int i = 0; i < 24; i++)
      out[r * 24 + i] = v[i];
  }
}
