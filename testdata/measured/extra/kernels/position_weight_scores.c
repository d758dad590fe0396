// Scores each window of a genome.
// loopcast: array base[n + 14] range(0, 3), weight[56]
void position_weight_scores_serial(int n, const char *base, const float *weight, float *score) {
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = 0; k < 14; k++)
      s += weight[4 * k + base[i + k]];
    score[i] = s;
  }
}

// Scores each window of a genome.
// loopcast: array base[n + 14] range(0, 3), weight[56]
void position_weight_scores_cpu(int n, const char *base, const float *weight, float *score) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = 0; k < 14; k++)
      s += weight[4 * k + base[i + k]];
    score[i] = s;
  }
}

// Scores each window of a genome.
// loopcast: array base[n + 14] range(0, 3), weight[56]
void position_weight_scores_cpu_simd(int n, const char *base, const float *weight, float *score) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float s = 0;
    #pragma omp simd reduction(+:s)
    for (int k = 0; k < 14; k++)
      s += weight[4 * k + base[i + k]];
    score[i] = s;
  }
}

// Scores each window of a genome.
// loopcast: array base[n + 14] range(0, 3), weight[56]
void position_weight_scores_cpu_dynamic8(int n, const char *base, const float *weight, float *score) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = 0; k < 14; k++)
      s += weight[4 * k + base[i + k]];
    score[i] = s;
  }
}

// Scores each window of a genome.
// loopcast: array base[n + 14] range(0, 3), weight[56]
void position_weight_scores_cpu_guided(int n, const char *base, const float *weight, float *score) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = 0; k < 14; k++)
      s += weight[4 * k + base[i + k]];
    score[i] = s;
  }
}
