#include <math.h>

// Relaxes a plate and tracks the largest change.
float largest_change_sweep_serial(int n, int m, const float a[n + 2][m + 2], float b[n + 2][m + 2]) {
  float change = 0;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      b[i][j] = 0.25f * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
      change = fmaxf(change, fabsf(b[i][j] - a[i][j]));
    }
  return change;
}

// Relaxes a plate and tracks the largest change.
float largest_change_sweep_cpu(int n, int m, const float a[n + 2][m + 2], float b[n + 2][m + 2]) {
  float change = 0;
  #pragma omp parallel for reduction(max:change)
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      b[i][j] = 0.25f * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
      change = fmaxf(change, fabsf(b[i][j] - a[i][j]));
    }
  return change;
}

// Relaxes a plate and tracks the largest change.
float largest_change_sweep_cpu_collapse(int n, int m, const float a[n + 2][m + 2], float b[n + 2][m + 2]) {
  float change = 0;
  #pragma omp parallel for collapse(2) reduction(max:change)
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      b[i][j] = 0.25f * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
      change = fmaxf(change, fabsf(b[i][j] - a[i][j]));
    }
  return change;
}

// Relaxes a plate and tracks the largest change.
float largest_change_sweep_cpu_interchange(int n, int m, const float a[n + 2][m + 2], float b[n + 2][m + 2]) {
  float change = 0;
  #pragma omp parallel for reduction(max:change)
  for (int j = 1; j <= m; j++)
    for (int i = 1; i <= n; i++) {
      b[i][j] = 0.25f * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
      change = fmaxf(change, fabsf(b[i][j] - a[i][j]));
    }
  return change;
}

// Relaxes a plate and tracks the largest change.
float largest_change_sweep_cpu_simd(int n, int m, const float a[n + 2][m + 2], float b[n + 2][m + 2]) {
  float change = 0;
  #pragma omp parallel for reduction(max:change)
  for (int i = 1; i <= n; i++)
    #pragma omp simd reduction(max:change)
    for (int j = 1; j <= m; j++) {
      b[i][j] = 0.25f * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
      change = fmaxf(change, fabsf(b[i][j] - a[i][j]));
    }
  return change;
}

// Relaxes a plate and tracks the largest change.
float largest_change_sweep_cpu_dynamic64(int n, int m, const float a[n + 2][m + 2], float b[n + 2][m + 2]) {
  float change = 0;
  #pragma omp parallel for schedule(dynamic, 64) reduction(max:change)
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      b[i][j] = 0.25f * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
      change = fmaxf(change, fabsf(b[i][j] - a[i][j]));
    }
  return change;
}

// Relaxes a plate and tracks the largest change.
float largest_change_sweep_interchange(int n, int m, const float a[n + 2][m + 2], float b[n + 2][m + 2]) {
  float change = 0;
  for (int j = 1; j <= m; j++)
    for (int i = 1; i <= n; i++) {
      b[i][j] = 0.25f * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
      change = fmaxf(change, fabsf(b[i][j] - a[i][j]));
    }
  return change;
}
