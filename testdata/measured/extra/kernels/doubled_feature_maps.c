// Doubles feature maps by repetition.
// loopcast: array x[c * h * w]
void doubled_feature_maps_serial(int c, int h, int w, const float *x, float *y) {
  for (int k = 0; k < c; k++)
    for (int i = 0; i < 2 * h; i++)
      for (int j = 0; j < 2 * w; j++)
        y[(k * 2 * h + i) * 2 * w + j] = x[(k * h + i / 2) * w + j / 2];
}

// Doubles feature maps by repetition.
// loopcast: array x[c * h * w]
void doubled_feature_maps_cpu(int c, int h, int w, const float *x, float *y) {
  #pragma omp parallel for
  for (int k = 0; k < c; k++)
    for (int i = 0; i < 2 * h; i++)
      for (int j = 0; j < 2 * w; j++)
        y[(k * 2 * h + i) * 2 * w + j] = x[(k * h + i / 2) * w + j / 2];
}

// Doubles feature maps by repetition.
// loopcast: array x[c * h * w]
void doubled_feature_maps_cpu_collapse(int c, int h, int w, const float *x, float *y) {
  #pragma omp parallel for collapse(3)
  for (int k = 0; k < c; k++)
    for (int i = 0; i < 2 * h; i++)
      for (int j = 0; j < 2 * w; j++)
        y[(k * 2 * h + i) * 2 * w + j] = x[(k * h + i / 2) * w + j / 2];
}

// Doubles feature maps by repetition.
// loopcast: array x[c * h * w]
void doubled_feature_maps_cpu_interchange(int c, int h, int w, const float *x, float *y) {
  #pragma omp parallel for
  for (int k = 0; k < c; k++)
    for (int j = 0; j < 2 * w; j++)
      for (int i = 0; i < 2 * h; i++)
        y[(k * 2 * h + i) * 2 * w + j] = x[(k * h + i / 2) * w + j / 2];
}

// Doubles feature maps by repetition.
// loopcast: array x[c * h * w]
void doubled_feature_maps_cpu_simd(int c, int h, int w, const float *x, float *y) {
  #pragma omp parallel for
  for (int k = 0; k < c; k++)
    for (int i = 0; i < 2 * h; i++)
      #pragma omp simd
      for (int j = 0; j < 2 * w; j++)
        y[(k * 2 * h + i) * 2 * w + j] = x[(k * h + i / 2) * w + j / 2];
}

// Doubles feature maps by repetition.
// loopcast: array x[c * h * w]
void doubled_feature_maps_cpu_dynamic64(int c, int h, int w, const float *x, float *y) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int k = 0; k < c; k++)
    for (int i = 0; i < 2 * h; i++)
      for (int j = 0; j < 2 * w; j++)
        y[(k * 2 * h + i) * 2 * w + j] = x[(k * h + i / 2) * w + j / 2];
}

// Doubles feature maps by repetition.
// loopcast: array x[c * h * w]
void doubled_feature_maps_interchange(int c, int h, int w, const float *x, float *y) {
  for (int k = 0; k < c; k++)
    for (int j = 0; j < 2 * w; j++)
      for (int i = 0; i < 2 * h; i++)
        y[(k * 2 * h + i) * 2 * w + j] = x[(k * h + i / 2) * w + j / 2];
}
