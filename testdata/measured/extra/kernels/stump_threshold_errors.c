// Scores sixteen thresholds of each feature.
void stump_threshold_errors_serial(int n, int d, const float *x, const char *label, const float *w, float *error) {
  for (int f = 0; f < d; f++)
    for (int t = 0; t < 16; t++) {
      float e = 0;
      for (int i = 0; i < n; i++)
        if ((x[i * d + f] > 0.5f + t / 16.0f) != (label[i] & 1))
          e += w[i];
      error[16 * f + t] = e;
    }
}

// Scores sixteen thresholds of each feature.
void stump_threshold_errors_cpu(int n, int d, const float *x, const char *label, const float *w, float *error) {
  #pragma omp parallel for
  for (int f = 0; f < d; f++)
    for (int t = 0; t < 16; t++) {
      float e = 0;
      for (int i = 0; i < n; i++)
        if ((x[i * d + f] > 0.5f + t / 16.0f) != (label[i] & 1))
          e += w[i];
      error[16 * f + t] = e;
    }
}

// Scores sixteen thresholds of each feature.
void stump_threshold_errors_cpu_collapse(int n, int d, const float *x, const char *label, const float *w, float *error) {
  #pragma omp parallel for collapse(2)
  for (int f = 0; f < d; f++)
    for (int t = 0; t < 16; t++) {
      float e = 0;
      for (int i = 0; i < n; i++)
        if ((x[i * d + f] > 0.5f + t / 16.0f) != (label[i] & 1))
          e += w[i];
      error[16 * f + t] = e;
    }
}

// Scores sixteen thresholds of each feature.
void stump_threshold_errors_cpu_interchange(int n, int d, const float *x, const char *label, const float *w, float *error) {
  #pragma omp parallel for
  for (int t = 0; t < 16; t++)
    for (int f = 0; f < d; f++) {
      float e = 0;
      for (int i = 0; i < n; i++)
        if ((x[i * d + f] > 0.5f + t / 16.0f) != (label[i] & 1))
          e += w[i];
      error[16 * f + t] = e;
    }
}

// Scores sixteen thresholds of each feature.
void stump_threshold_errors_cpu_simd(int n, int d, const float *x, const char *label, const float *w, float *error) {
  #pragma omp parallel for
  for (int f = 0; f < d; f++)
    for (int t = 0; t < 16; t++) {
      float e = 0;
      #pragma omp simd reduction(+:e)
      for (int i = 0; i < n; i++)
        if ((x[i * d + f] > 0.5f + t / 16.0f) != (label[i] & 1))
          e += w[i];
      error[16 * f + t] = e;
    }
}

// Scores sixteen thresholds of each feature.
void stump_threshold_errors_cpu_dynamic64(int n, int d, const float *x, const char *label, const float *w, float *error) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int f = 0; f < d; f++)
    for (int t = 0; t < 16; t++) {
      float e = 0;
      for (int i = 0; i < n; i++)
        if ((x[i * d + f] > 0.5f + t / 16.0f) != (label[i] & 1))
          e += w[i];
      error[16 * f + t] = e;
    }
}

// Scores sixteen thresholds of each feature.
void stump_threshold_errors_cpu_inner(int n, int d, const float *x, const char *label, const float *w, float *error) {
  for (int f = 0; f < d; f++)
    #pragma omp parallel for
    for (int t = 0; t < 16; t++) {
      float e = 0;
      for (int i = 0; i < n; i++)
        if ((x[i * d + f] > 0.5f + t / 16.0f) != (label[i] & 1))
          e += w[i];
      error[16 * f + t] = e;
    }
}
