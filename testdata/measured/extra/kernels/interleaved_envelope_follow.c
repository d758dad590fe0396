#include <math.h>

// Follows the envelope of interleaved channels.
void interleaved_envelope_follow_serial(int channels, int n, const float *x, float *e) {
  for (int c = 0; c < channels; c++) {
    float v = 0;
    for (int t = 0; t < n; t++) {
      float a = fabsf(x[t * channels + c]);
      v += (a > v ? 0.3f : 0.05f) * (a - v);
      e[t * channels + c] = v;
    }
  }
}

// Follows the envelope of interleaved channels.
void interleaved_envelope_follow_cpu(int channels, int n, const float *x, float *e) {
  #pragma omp parallel for
  for (int c = 0; c < channels; c++) {
    float v = 0;
    for (int t = 0; t < n; t++) {
      float a = fabsf(x[t * channels + c]);
      v += (a > v ? 0.3f : 0.05f) * (a - v);
      e[t * channels + c] = v;
    }
  }
}

// Follows the envelope of interleaved channels.
void interleaved_envelope_follow_cpu_dynamic1(int channels, int n, const float *x, float *e) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int c = 0; c < channels; c++) {
    float v = 0;
    for (int t = 0; t < n; t++) {
      float a = fabsf(x[t * channels + c]);
      v += (a > v ? 0.3f : 0.05f) * (a - v);
      e[t * channels + c] = v;
    }
  }
}

// Follows the envelope of interleaved channels.
void interleaved_envelope_follow_cpu_guided(int channels, int n, const float *x, float *e) {
  #pragma omp parallel for schedule(guided)
  for (int c = 0; c < channels; c++) {
    float v = 0;
    for (int t = 0; t < n; t++) {
      float a = fabsf(x[t * channels + c]);
      v += (a > v ? 0.3f : 0.05f) * (a - v);
      e[t * channels + c] = v;
    }
  }
}
