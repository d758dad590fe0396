// Finds each city's best exchange of edges.
// loopcast: array tour[n + 1] index(n), d[n * n]
void tour_exchange_gains_serial(int n, const int *tour, const float *d, float *gain) {
  for (int i = 0; i < n; i++) {
    float best = 0;
    for (int j = i + 2; j < n; j++) {
      float g = d[tour[i] * n + tour[i + 1]] + d[tour[j] * n + tour[j + 1]] - d[tour[i] * n + tour[j]] -
                d[tour[i + 1] * n + tour[j + 1]];
      if (g > best)
        best = g;
    }
    gain[i] = best;
  }
}

// Finds each city's best exchange of edges.
// loopcast: array tour[n + 1] index(n), d[n * n]
void tour_exchange_gains_cpu(int n, const int *tour, const float *d, float *gain) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float best = 0;
    for (int j = i + 2; j < n; j++) {
      float g = d[tour[i] * n + tour[i + 1]] + d[tour[j] * n + tour[j + 1]] - d[tour[i] * n + tour[j]] -
                d[tour[i + 1] * n + tour[j + 1]];
      if (g > best)
        best = g;
    }
    gain[i] = best;
  }
}

// Finds each city's best exchange of edges.
// loopcast: array tour[n + 1] index(n), d[n * n]
void tour_exchange_gains_cpu_simd(int n, const int *tour, const float *d, float *gain) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float best = 0;
    #pragma omp simd reduction(max:best)
    for (int j = i + 2; j < n; j++) {
      float g = d[tour[i] * n + tour[i + 1]] + d[tour[j] * n + tour[j + 1]] - d[tour[i] * n + tour[j]] -
                d[tour[i + 1] * n + tour[j + 1]];
      if (g > best)
        best = g;
    }
    gain[i] = best;
  }
}

// Finds each city's best exchange of edges.
// loopcast: array tour[n + 1] index(n), d[n * n]
void tour_exchange_gains_cpu_dynamic64(int n, const int *tour, const float *d, float *gain) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    float best = 0;
    for (int j = i + 2; j < n; j++) {
      float g = d[tour[i] * n + tour[i + 1]] + d[tour[j] * n + tour[j + 1]] - d[tour[i] * n + tour[j]] -
                d[tour[i + 1] * n + tour[j + 1]];
      if (g > best)
        best = g;
    }
    gain[i] = best;
  }
}

// Finds each city's best exchange of edges.
// loopcast: array tour[n + 1] index(n), d[n * n]
void tour_exchange_gains_simd(int n, const int *tour, const float *d, float *gain) {
  for (int i = 0; i < n; i++) {
    float best = 0;
    #pragma omp simd reduction(max:best)
    for (int j = i + 2; j < n; j++) {
      float g = d[tour[i] * n + tour[i + 1]] + d[tour[j] * n + tour[j + 1]] - d[tour[i] * n + tour[j]] -
                d[tour[i + 1] * n + tour[j + 1]];
      if (g > best)
        best = g;
    }
    gain[i] = best;
  }
}
