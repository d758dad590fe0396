#include <math.h>

// Updates arrival times from upwind neighbours.
void upwind_arrival_update_serial(int n, int m, const double t[n + 2][m + 2], double out[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = fmin(t[i][j + 1], t[i + 2][j + 1]), b = fmin(t[i + 1][j], t[i + 1][j + 2]);
      out[i][j] = fabs(a - b) >= 0.25 ? fmin(a, b) + 0.25 : (a + b + sqrt(0.125 - (a - b) * (a - b))) / 2;
    }
}

// Updates arrival times from upwind neighbours.
void upwind_arrival_update_cpu(int n, int m, const double t[n + 2][m + 2], double out[n][m]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = fmin(t[i][j + 1], t[i + 2][j + 1]), b = fmin(t[i + 1][j], t[i + 1][j + 2]);
      out[i][j] = fabs(a - b) >= 0.25 ? fmin(a, b) + 0.25 : (a + b + sqrt(0.125 - (a - b) * (a - b))) / 2;
    }
}

// Updates arrival times from upwind neighbours.
void upwind_arrival_update_cpu_collapse(int n, int m, const double t[n + 2][m + 2], double out[n][m]) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = fmin(t[i][j + 1], t[i + 2][j + 1]), b = fmin(t[i + 1][j], t[i + 1][j + 2]);
      out[i][j] = fabs(a - b) >= 0.25 ? fmin(a, b) + 0.25 : (a + b + sqrt(0.125 - (a - b) * (a - b))) / 2;
    }
}

// Updates arrival times from upwind neighbours.
void upwind_arrival_update_cpu_interchange(int n, int m, const double t[n + 2][m + 2], double out[n][m]) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double a = fmin(t[i][j + 1], t[i + 2][j + 1]), b = fmin(t[i + 1][j], t[i + 1][j + 2]);
      out[i][j] = fabs(a - b) >= 0.25 ? fmin(a, b) + 0.25 : (a + b + sqrt(0.125 - (a - b) * (a - b))) / 2;
    }
}

// Updates arrival times from upwind neighbours.
void upwind_arrival_update_cpu_simd(int n, int m, const double t[n + 2][m + 2], double out[n][m]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++) {
      double a = fmin(t[i][j + 1], t[i + 2][j + 1]), b = fmin(t[i + 1][j], t[i + 1][j + 2]);
      out[i][j] = fabs(a - b) >= 0.25 ? fmin(a, b) + 0.25 : (a + b + sqrt(0.125 - (a - b) * (a - b))) / 2;
    }
}

// Updates arrival times from upwind neighbours.
void upwind_arrival_update_cpu_dynamic8(int n, int m, const double t[n + 2][m + 2], double out[n][m]) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = fmin(t[i][j + 1], t[i + 2][j + 1]), b = fmin(t[i + 1][j], t[i + 1][j + 2]);
      out[i][j] = fabs(a - b) >= 0.25 ? fmin(a, b) + 0.25 : (a + b + sqrt(0.125 - (a - b) * (a - b))) / 2;
    }
}

// Updates arrival times from upwind neighbours.
void upwind_arrival_update_cpu_guided(int n, int m, const double t[n + 2][m + 2], double out[n][m]) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = fmin(t[i][j + 1], t[i + 2][j + 1]), b = fmin(t[i + 1][j], t[i + 1][j + 2]);
      out[i][j] = fabs(a - b) >= 0.25 ? fmin(a, b) + 0.25 : (a + b + sqrt(0.125 - (a - b) * (a - b))) / 2;
    }
}
