// Finds the nearest row, giving up on far ones early.
void abandoned_distance_search_serial(int n, int m, const float *q, const float *x, float *nearest) {
  for (int i = 0; i < n; i++) {
    float best = 1e30f;
    for (int j = 0; j < m; j++) {
      float s = 0;
      for (int k = 0; k < 32 && s < best; k++)
        s += (q[32 * i + k] - x[32 * j + k]) * (q[32 * i + k] - x[32 * j + k]);
      if (s < best)
        best = s;
    }
    nearest[i] = best;
  }
}

// Finds the nearest row, giving up on far ones early.
void abandoned_distance_search_cpu(int n, int m, const float *q, const float *x, float *nearest) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float best = 1e30f;
    for (int j = 0; j < m; j++) {
      float s = 0;
      for (int k = 0; k < 32 && s < best; k++)
        s += (q[32 * i + k] - x[32 * j + k]) * (q[32 * i + k] - x[32 * j + k]);
      if (s < best)
        best = s;
    }
    nearest[i] = best;
  }
}

// Finds the nearest row, giving up on far ones early.
void abandoned_distance_search_cpu_dynamic64(int n, int m, const float *q, const float *x, float *nearest) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    float best = 1e30f;
    for (int j = 0; j < m; j++) {
      float s = 0;
      for (int k = 0; k < 32 && s < best; k++)
        s += (q[32 * i + k] - x[32 * j + k]) * (q[32 * i + k] - x[32 * j + k]);
      if (s < best)
        best = s;
    }
    nearest[i] = best;
  }
}

// Finds the nearest row, giving up on far ones early.
void abandoned_distance_search_cpu_guided(int n, int m, const float *q, const float *x, float *nearest) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    float best = 1e30f;
    for (int j = 0; j < m; j++) {
      float s = 0;
      for (int k = 0; k < 32 && s < best; k++)
        s += (q[32 * i + k] - x[32 * j + k]) * (q[32 * i + k] - x[32 * j + k]);
      if (s < best)
        best = s;
    }
    nearest[i] = best;
  }
}
