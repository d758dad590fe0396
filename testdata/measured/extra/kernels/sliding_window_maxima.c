// Takes the greatest value in each window.
void sliding_window_maxima_serial(int n, int width, const float *x, float *y) {
  for (int i = 0; i < n; i++) {
    float m = x[i];
    for (int k = 1; k < width; k++)
      if (x[i + k] > m)
        m = x[i + k];
    y[i] = m;
  }
}

// Takes the greatest value in each window.
void sliding_window_maxima_cpu(int n, int width, const float *x, float *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float m = x[i];
    for (int k = 1; k < width; k++)
      if (x[i + k] > m)
        m = x[i + k];
    y[i] = m;
  }
}

// Takes the greatest value in each window.
void sliding_window_maxima_cpu_simd(int n, int width, const float *x, float *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float m = x[i];
    #pragma omp simd reduction(max:m)
    for (int k = 1; k < width; k++)
      if (x[i + k] > m)
        m = x[i + k];
    y[i] = m;
  }
}

// Takes the greatest value in each window.
void sliding_window_maxima_cpu_dynamic1(int n, int width, const float *x, float *y) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    float m = x[i];
    for (int k = 1; k < width; k++)
      if (x[i + k] > m)
        m = x[i + k];
    y[i] = m;
  }
}

// Takes the greatest value in each window.
void sliding_window_maxima_cpu_guided(int n, int width, const float *x, float *y) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    float m = x[i];
    for (int k = 1; k < width; k++)
      if (x[i + k] > m)
        m = x[i + k];
    y[i] = m;
  }
}
