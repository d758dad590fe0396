#include <math.h>

// Carries dye back along a flow.
// loopcast: array dye[(n + 8) * (m + 8)]
void backtraced_dye_advect_serial(int n, int m, const float *u, const float *v, const float *dye, float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float y = i + 4 - 2 * v[i * m + j], x = j + 4 - 2 * u[i * m + j];
      int a = floorf(y), b = floorf(x);
      const float *p = dye + a * (m + 8) + b;
      out[i * m + j] =
          (a + 1 - y) * ((b + 1 - x) * p[0] + (x - b) * p[1]) + (y - a) * ((b + 1 - x) * p[m + 8] + (x - b) * p[m + 9]);
    }
}

// Carries dye back along a flow.
// loopcast: array dye[(n + 8) * (m + 8)]
void backtraced_dye_advect_cpu(int n, int m, const float *u, const float *v, const float *dye, float *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float y = i + 4 - 2 * v[i * m + j], x = j + 4 - 2 * u[i * m + j];
      int a = floorf(y), b = floorf(x);
      const float *p = dye + a * (m + 8) + b;
      out[i * m + j] =
          (a + 1 - y) * ((b + 1 - x) * p[0] + (x - b) * p[1]) + (y - a) * ((b + 1 - x) * p[m + 8] + (x - b) * p[m + 9]);
    }
}

// Carries dye back along a flow.
// loopcast: array dye[(n + 8) * (m + 8)]
void backtraced_dye_advect_cpu_collapse(int n, int m, const float *u, const float *v, const float *dye, float *out) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float y = i + 4 - 2 * v[i * m + j], x = j + 4 - 2 * u[i * m + j];
      int a = floorf(y), b = floorf(x);
      const float *p = dye + a * (m + 8) + b;
      out[i * m + j] =
          (a + 1 - y) * ((b + 1 - x) * p[0] + (x - b) * p[1]) + (y - a) * ((b + 1 - x) * p[m + 8] + (x - b) * p[m + 9]);
    }
}

// Carries dye back along a flow.
// loopcast: array dye[(n + 8) * (m + 8)]
void backtraced_dye_advect_cpu_interchange(int n, int m, const float *u, const float *v, const float *dye, float *out) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      float y = i + 4 - 2 * v[i * m + j], x = j + 4 - 2 * u[i * m + j];
      int a = floorf(y), b = floorf(x);
      const float *p = dye + a * (m + 8) + b;
      out[i * m + j] =
          (a + 1 - y) * ((b + 1 - x) * p[0] + (x - b) * p[1]) + (y - a) * ((b + 1 - x) * p[m + 8] + (x - b) * p[m + 9]);
    }
}

// Carries dye back along a flow.
// loopcast: array dye[(n + 8) * (m + 8)]
void backtraced_dye_advect_cpu_simd(int n, int m, const float *u, const float *v, const float *dye, float *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++) {
      float y = i + 4 - 2 * v[i * m + j], x = j + 4 - 2 * u[i * m + j];
      int a = floorf(y), b = floorf(x);
      const float *p = dye + a * (m + 8) + b;
      out[i * m + j] =
          (a + 1 - y) * ((b + 1 - x) * p[0] + (x - b) * p[1]) + (y - a) * ((b + 1 - x) * p[m + 8] + (x - b) * p[m + 9]);
    }
}

// Carries dye back along a flow.
// loopcast: array dye[(n + 8) * (m + 8)]
void backtraced_dye_advect_cpu_dynamic1(int n, int m, const float *u, const float *v, const float *dye, float *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float y = i + 4 - 2 * v[i * m + j], x = j + 4 - 2 * u[i * m + j];
      int a = floorf(y), b = floorf(x);
      const float *p = dye + a * (m + 8) + b;
      out[i * m + j] =
          (a + 1 - y) * ((b + 1 - x) * p[0] + (x - b) * p[1]) + (y - a) * ((b + 1 - x) * p[m + 8] + (x - b) * p[m + 9]);
    }
}

// Carries dye back along a flow.
// loopcast: array dye[(n + 8) * (m + 8)]
void backtraced_dye_advect_cpu_guided(int n, int m, const float *u, const float *v, const float *dye, float *out) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float y = i + 4 - 2 * v[i * m + j], x = j + 4 - 2 * u[i * m + j];
      int a = floorf(y), b = floorf(x);
      const float *p = dye + a * (m + 8) + b;
      out[i * m + j] =
          (a + 1 - y) * ((b + 1 - x) * p[0] + (x - b) * p[1]) + (y - a) * ((b + 1 - x) * p[m + 8] + (x - b) * p[m + 9]);
    }
}
