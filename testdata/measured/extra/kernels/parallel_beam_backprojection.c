// Smears projections back over an image.
// loopcast: array sino[views * 4 * n]
void parallel_beam_backprojection_serial(int n, int views, const float *c, const float *s, const float *sino,
                                         float *image) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float v = 0;
      for (int a = 0; a < views; a++) {
        float t = x * c[a] + y * s[a];
        int k = t;
        v += sino[a * 4 * n + k] + (t - k) * (sino[a * 4 * n + k + 1] - sino[a * 4 * n + k]);
      }
      image[y * n + x] = v;
    }
}

// Smears projections back over an image.
// loopcast: array sino[views * 4 * n]
void parallel_beam_backprojection_cpu(int n, int views, const float *c, const float *s, const float *sino,
                                         float *image) {
  #pragma omp parallel for
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float v = 0;
      for (int a = 0; a < views; a++) {
        float t = x * c[a] + y * s[a];
        int k = t;
        v += sino[a * 4 * n + k] + (t - k) * (sino[a * 4 * n + k + 1] - sino[a * 4 * n + k]);
      }
      image[y * n + x] = v;
    }
}

// Smears projections back over an image.
// loopcast: array sino[views * 4 * n]
void parallel_beam_backprojection_cpu_collapse(int n, int views, const float *c, const float *s, const float *sino,
                                         float *image) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float v = 0;
      for (int a = 0; a < views; a++) {
        float t = x * c[a] + y * s[a];
        int k = t;
        v += sino[a * 4 * n + k] + (t - k) * (sino[a * 4 * n + k + 1] - sino[a * 4 * n + k]);
      }
      image[y * n + x] = v;
    }
}

// Smears projections back over an image.
// loopcast: array sino[views * 4 * n]
void parallel_beam_backprojection_cpu_interchange(int n, int views, const float *c, const float *s, const float *sino,
                                         float *image) {
  #pragma omp parallel for
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++) {
      float v = 0;
      for (int a = 0; a < views; a++) {
        float t = x * c[a] + y * s[a];
        int k = t;
        v += sino[a * 4 * n + k] + (t - k) * (sino[a * 4 * n + k + 1] - sino[a * 4 * n + k]);
      }
      image[y * n + x] = v;
    }
}

// Smears projections back over an image.
// loopcast: array sino[views * 4 * n]
void parallel_beam_backprojection_cpu_simd(int n, int views, const float *c, const float *s, const float *sino,
                                         float *image) {
  #pragma omp parallel for
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float v = 0;
      #pragma omp simd reduction(+:v)
      for (int a = 0; a < views; a++) {
        float t = x * c[a] + y * s[a];
        int k = t;
        v += sino[a * 4 * n + k] + (t - k) * (sino[a * 4 * n + k + 1] - sino[a * 4 * n + k]);
      }
      image[y * n + x] = v;
    }
}

// Smears projections back over an image.
// loopcast: array sino[views * 4 * n]
void parallel_beam_backprojection_cpu_dynamic8(int n, int views, const float *c, const float *s, const float *sino,
                                         float *image) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float v = 0;
      for (int a = 0; a < views; a++) {
        float t = x * c[a] + y * s[a];
        int k = t;
        v += sino[a * 4 * n + k] + (t - k) * (sino[a * 4 * n + k + 1] - sino[a * 4 * n + k]);
      }
      image[y * n + x] = v;
    }
}

// Smears projections back over an image.
// loopcast: array sino[views * 4 * n]
void parallel_beam_backprojection_interchange(int n, int views, const float *c, const float *s, const float *sino,
                                         float *image) {
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++) {
      float v = 0;
      for (int a = 0; a < views; a++) {
        float t = x * c[a] + y * s[a];
        int k = t;
        v += sino[a * 4 * n + k] + (t - k) * (sino[a * 4 * n + k + 1] - sino[a * 4 * n + k]);
      }
      image[y * n + x] = v;
    }
}
