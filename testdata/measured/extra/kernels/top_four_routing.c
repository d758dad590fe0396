// Keeps each token's four best experts.
void top_four_routing_serial(int n, int experts, const float *score, int *chosen) {
  for (int i = 0; i < n; i++) {
    float top[4] = {-1, -1, -1, -1};
    int at[4] = {0};
    for (int e = 0; e < experts; e++) {
      float s = score[i * experts + e];
      if (s <= top[3])
        continue;
      int k = 3;
      while (k > 0 && top[k - 1] < s) {
        top[k] = top[k - 1];
        at[k] = at[k - 1];
        k--;
      }
      top[k] = s;
      at[k] = e;
    }
    for (int k = 0; k < 4; k++)
      chosen[4 * i + k] = at[k];
  }
}

// Keeps each token's four best experts.
void top_four_routing_cpu(int n, int experts, const float *score, int *chosen) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float top[4] = {-1, -1, -1, -1};
    int at[4] = {0};
    for (int e = 0; e < experts; e++) {
      float s = score[i * experts + e];
      if (s <= top[3])
        continue;
      int k = 3;
      while (k > 0 && top[k - 1] < s) {
        top[k] = top[k - 1];
        at[k] = at[k - 1];
        k--;
      }
      top[k] = s;
      at[k] = e;
    }
    for (int k = 0; k < 4; k++)
      chosen[4 * i + k] = at[k];
  }
}

// Keeps each token's four best experts.
void top_four_routing_cpu_simd(int n, int experts, const float *score, int *chosen) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float top[4] = {-1, -1, -1, -1};
    int at[4] = {0};
    for (int e = 0; e < experts; e++) {
      float s = score[i * experts + e];
      if (s <= top[3])
        continue;
      int k = 3;
      while (k > 0 && top[k - 1] < s) {
        top[k] = top[k - 1];
        at[k] = at[k - 1];
        k--;
      }
      top[k] = s;
      at[k] = e;
    }
    #pragma omp simd
    for (int k = 0; k < 4; k++)
      chosen[4 * i + k] = at[k];
  }
}

// Keeps each token's four best experts.
void top_four_routing_cpu_dynamic64(int n, int experts, const float *score, int *chosen) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    float top[4] = {-1, -1, -1, -1};
    int at[4] = {0};
    for (int e = 0; e < experts; e++) {
      float s = score[i * experts + e];
      if (s <= top[3])
        continue;
      int k = 3;
      while (k > 0 && top[k - 1] < s) {
        top[k] = top[k - 1];
        at[k] = at[k - 1];
        k--;
      }
      top[k] = s;
      at[k] = e;
    }
    for (int k = 0; k < 4; k++)
      chosen[4 * i + k] = at[k];
  }
}

// Keeps each token's four best experts.
void top_four_routing_cpu_inner(int n, int experts, const float *score, int *chosen) {
  for (int i = 0; i < n; i++) {
    float top[4] = {-1, -1, -1, -1};
    int at[4] = {0};
    for (int e = 0; e < experts; e++) {
      float s = score[i * experts + e];
      if (s <= top[3])
        continue;
      int k = 3;
      while (k > 0 && top[k - 1] < s) {
        top[k] = top[k - 1];
        at[k] = at[k - 1];
        k--;
      }
      top[k] = s;
      at[k] = e;
    }
    #pragma omp parallel for
    for (int k = 0; k < 4; k++)
      chosen[4 * i + k] = at[k];
  }
}
