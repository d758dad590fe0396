#include <math.h>

// Shades fragments under several lights.
void specular_light_sum_serial(int n, int lights, const float *nx, const float *ny, const float *l, float *out) {
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = 0; k < lights; k++) {
      float d = 0.2f * (nx[i] * l[2 * k] + ny[i] * l[2 * k + 1]);
      s += d + powf(d, 12.5f);
    }
    out[i] = s;
  }
}

// Shades fragments under several lights.
void specular_light_sum_cpu(int n, int lights, const float *nx, const float *ny, const float *l, float *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = 0; k < lights; k++) {
      float d = 0.2f * (nx[i] * l[2 * k] + ny[i] * l[2 * k + 1]);
      s += d + powf(d, 12.5f);
    }
    out[i] = s;
  }
}

// Shades fragments under several lights.
void specular_light_sum_cpu_simd(int n, int lights, const float *nx, const float *ny, const float *l, float *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float s = 0;
    #pragma omp simd reduction(+:s)
    for (int k = 0; k < lights; k++) {
      float d = 0.2f * (nx[i] * l[2 * k] + ny[i] * l[2 * k + 1]);
      s += d + powf(d, 12.5f);
    }
    out[i] = s;
  }
}

// Shades fragments under several lights.
void specular_light_sum_cpu_dynamic1(int n, int lights, const float *nx, const float *ny, const float *l, float *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = 0; k < lights; k++) {
      float d = 0.2f * (nx[i] * l[2 * k] + ny[i] * l[2 * k + 1]);
      s += d + powf(d, 12.5f);
    }
    out[i] = s;
  }
}

// Shades fragments under several lights.
void specular_light_sum_cpu_inner(int n, int lights, const float *nx, const float *ny, const float *l, float *out) {
  for (int i = 0; i < n; i++) {
    float s = 0;
    #pragma omp parallel for reduction(+:s)
    for (int k = 0; k < lights; k++) {
      float d = 0.2f * (nx[i] * l[2 * k] + ny[i] * l[2 * k + 1]);
      s += d + powf(d, 12.5f);
    }
    out[i] = s;
  }
}
