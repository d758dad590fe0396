// Ranks each key by counting the smaller ones.
void rank_by_comparison_serial(int n, const float *key, int *rank) {
  for (int i = 0; i < n; i++) {
    int r = 0;
    for (int j = 0; j < n; j++)
      r += key[j] < key[i] || (key[j] == key[i] && j < i);
    rank[i] = r;
  }
}

// Ranks each key by counting the smaller ones.
void rank_by_comparison_cpu(int n, const float *key, int *rank) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int r = 0;
    for (int j = 0; j < n; j++)
      r += key[j] < key[i] || (key[j] == key[i] && j < i);
    rank[i] = r;
  }
}

// Ranks each key by counting the smaller ones.
void rank_by_comparison_cpu_simd(int n, const float *key, int *rank) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int r = 0;
    #pragma omp simd reduction(+:r)
    for (int j = 0; j < n; j++)
      r += key[j] < key[i] || (key[j] == key[i] && j < i);
    rank[i] = r;
  }
}

// Ranks each key by counting the smaller ones.
void rank_by_comparison_cpu_dynamic1(int n, const float *key, int *rank) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    int r = 0;
    for (int j = 0; j < n; j++)
      r += key[j] < key[i] || (key[j] == key[i] && j < i);
    rank[i] = r;
  }
}

// Ranks each key by counting the smaller ones.
void rank_by_comparison_cpu_inner(int n, const float *key, int *rank) {
  for (int i = 0; i < n; i++) {
    int r = 0;
    #pragma omp parallel for reduction(+:r)
    for (int j = 0; j < n; j++)
      r += key[j] < key[i] || (key[j] == key[i] && j < i);
    rank[i] = r;
  }
}
