#include <math.h>

// Factors many 8 by 8 matrices.
void small_cholesky_stack_serial(int n, const float a[n][8][8], float l[n][8][8]) {
  for (int r = 0; r < n; r++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j <= i; j++) {
        float s = a[r][i][j] + (i == j ? 16 : 0);
        for (int k = 0; k < j; k++)
          s -= l[r][i][k] * l[r][j][k];
        l[r][i][j] = i == j ? sqrtf(s) : s / l[r][j][j];
      }
}

// Factors many 8 by 8 matrices.
void small_cholesky_stack_cpu(int n, const float a[n][8][8], float l[n][8][8]) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j <= i; j++) {
        float s = a[r][i][j] + (i == j ? 16 : 0);
        for (int k = 0; k < j; k++)
          s -= l[r][i][k] * l[r][j][k];
        l[r][i][j] = i == j ? sqrtf(s) : s / l[r][j][j];
      }
}

// Factors many 8 by 8 matrices.
void small_cholesky_stack_cpu_simd(int n, const float a[n][8][8], float l[n][8][8]) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j <= i; j++) {
        float s = a[r][i][j] + (i == j ? 16 : 0);
        #pragma omp simd reduction(+:s)
        for (int k = 0; k < j; k++)
          s -= l[r][i][k] * l[r][j][k];
        l[r][i][j] = i == j ? sqrtf(s) : s / l[r][j][j];
      }
}

// Factors many 8 by 8 matrices.
void small_cholesky_stack_cpu_dynamic64(int n, const float a[n][8][8], float l[n][8][8]) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int r = 0; r < n; r++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j <= i; j++) {
        float s = a[r][i][j] + (i == j ? 16 : 0);
        for (int k = 0; k < j; k++)
          s -= l[r][i][k] * l[r][j][k];
        l[r][i][j] = i == j ? sqrtf(s) : s / l[r][j][j];
      }
}

// Factors many 8 by 8 matrices.
void small_cholesky_stack_cpu_guided(int n, const float a[n][8][8], float l[n][8][8]) {
  #pragma omp parallel for schedule(guided)
  for (int r = 0; r < n; r++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j <= i; j++) {
        float s = a[r][i][j] + (i == j ? 16 : 0);
        for (int k = 0; k < j; k++)
          s -= l[r][i][k] * l[r][j][k];
        l[r][i][j] = i == j ? sqrtf(s) : s / l[r][j][j];
      }
}
