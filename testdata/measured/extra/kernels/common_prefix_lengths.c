// Finds how far each key agrees with each probe.
// loopcast: array key[n * 32] range(0, 1), probe[m * 32] range(0, 1)
void common_prefix_lengths_serial(int n, int m, const char *key, const char *probe, int *best) {
  for (int i = 0; i < n; i++) {
    int most = 0;
    for (int j = 0; j < m; j++) {
      int k = 0;
      while (k < 32 && key[i * 32 + k] == probe[j * 32 + k])
        k++;
      if (k > most)
        most = k;
    }
    best[i] = most;
  }
}

// Finds how far each key agrees with each probe.
// loopcast: array key[n * 32] range(0, 1), probe[m * 32] range(0, 1)
void common_prefix_lengths_cpu(int n, int m, const char *key, const char *probe, int *best) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int most = 0;
    for (int j = 0; j < m; j++) {
      int k = 0;
      while (k < 32 && key[i * 32 + k] == probe[j * 32 + k])
        k++;
      if (k > most)
        most = k;
    }
    best[i] = most;
  }
}

// Finds how far each key agrees with each probe.
// loopcast: array key[n * 32] range(0, 1), probe[m * 32] range(0, 1)
void common_prefix_lengths_cpu_dynamic1(int n, int m, const char *key, const char *probe, int *best) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    int most = 0;
    for (int j = 0; j < m; j++) {
      int k = 0;
      while (k < 32 && key[i * 32 + k] == probe[j * 32 + k])
        k++;
      if (k > most)
        most = k;
    }
    best[i] = most;
  }
}
