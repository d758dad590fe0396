#include <math.h>

// Gives the overlap of every pair of boxes.
void box_overlap_matrix_serial(int n, int m, const float *a, const float *b, float *iou) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float w = fmaxf(0, fminf(a[4 * i] + a[4 * i + 2], b[4 * j] + b[4 * j + 2]) - fmaxf(a[4 * i], b[4 * j]));
      float h =
          fmaxf(0, fminf(a[4 * i + 1] + a[4 * i + 3], b[4 * j + 1] + b[4 * j + 3]) - fmaxf(a[4 * i + 1], b[4 * j + 1]));
      iou[i * m + j] = w * h / (a[4 * i + 2] * a[4 * i + 3] + b[4 * j + 2] * b[4 * j + 3] - w * h);
    }
}

// Gives the overlap of every pair of boxes.
void box_overlap_matrix_cpu(int n, int m, const float *a, const float *b, float *iou) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float w = fmaxf(0, fminf(a[4 * i] + a[4 * i + 2], b[4 * j] + b[4 * j + 2]) - fmaxf(a[4 * i], b[4 * j]));
      float h =
          fmaxf(0, fminf(a[4 * i + 1] + a[4 * i + 3], b[4 * j + 1] + b[4 * j + 3]) - fmaxf(a[4 * i + 1], b[4 * j + 1]));
      iou[i * m + j] = w * h / (a[4 * i + 2] * a[4 * i + 3] + b[4 * j + 2] * b[4 * j + 3] - w * h);
    }
}

// Gives the overlap of every pair of boxes.
void box_overlap_matrix_cpu_collapse(int n, int m, const float *a, const float *b, float *iou) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float w = fmaxf(0, fminf(a[4 * i] + a[4 * i + 2], b[4 * j] + b[4 * j + 2]) - fmaxf(a[4 * i], b[4 * j]));
      float h =
          fmaxf(0, fminf(a[4 * i + 1] + a[4 * i + 3], b[4 * j + 1] + b[4 * j + 3]) - fmaxf(a[4 * i + 1], b[4 * j + 1]));
      iou[i * m + j] = w * h / (a[4 * i + 2] * a[4 * i + 3] + b[4 * j + 2] * b[4 * j + 3] - w * h);
    }
}

// Gives the overlap of every pair of boxes.
void box_overlap_matrix_cpu_interchange(int n, int m, const float *a, const float *b, float *iou) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      float w = fmaxf(0, fminf(a[4 * i] + a[4 * i + 2], b[4 * j] + b[4 * j + 2]) - fmaxf(a[4 * i], b[4 * j]));
      float h =
          fmaxf(0, fminf(a[4 * i + 1] + a[4 * i + 3], b[4 * j + 1] + b[4 * j + 3]) - fmaxf(a[4 * i + 1], b[4 * j + 1]));
      iou[i * m + j] = w * h / (a[4 * i + 2] * a[4 * i + 3] + b[4 * j + 2] * b[4 * j + 3] - w * h);
    }
}

// Gives the overlap of every pair of boxes.
void box_overlap_matrix_cpu_simd(int n, int m, const float *a, const float *b, float *iou) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++) {
      float w = fmaxf(0, fminf(a[4 * i] + a[4 * i + 2], b[4 * j] + b[4 * j + 2]) - fmaxf(a[4 * i], b[4 * j]));
      float h =
          fmaxf(0, fminf(a[4 * i + 1] + a[4 * i + 3], b[4 * j + 1] + b[4 * j + 3]) - fmaxf(a[4 * i + 1], b[4 * j + 1]));
      iou[i * m + j] = w * h / (a[4 * i + 2] * a[4 * i + 3] + b[4 * j + 2] * b[4 * j + 3] - w * h);
    }
}

// Gives the overlap of every pair of boxes.
void box_overlap_matrix_cpu_dynamic8(int n, int m, const float *a, const float *b, float *iou) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float w = fmaxf(0, fminf(a[4 * i] + a[4 * i + 2], b[4 * j] + b[4 * j + 2]) - fmaxf(a[4 * i], b[4 * j]));
      float h =
          fmaxf(0, fminf(a[4 * i + 1] + a[4 * i + 3], b[4 * j + 1] + b[4 * j + 3]) - fmaxf(a[4 * i + 1], b[4 * j + 1]));
      iou[i * m + j] = w * h / (a[4 * i + 2] * a[4 * i + 3] + b[4 * j + 2] * b[4 * j + 3] - w * h);
    }
}

// Gives the overlap of every pair of boxes.
void box_overlap_matrix_simd(int n, int m, const float *a, const float *b, float *iou) {
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++) {
      float w = fmaxf(0, fminf(a[4 * i] + a[4 * i + 2], b[4 * j] + b[4 * j + 2]) - fmaxf(a[4 * i], b[4 * j]));
      float h =
          fmaxf(0, fminf(a[4 * i + 1] + a[4 * i + 3], b[4 * j + 1] + b[4 * j + 3]) - fmaxf(a[4 * i + 1], b[4 * j + 1]));
      iou[i * m + j] = w * h / (a[4 * i + 2] * a[4 * i + 3] + b[4 * j + 2] * b[4 * j + 3] - w * h);
    }
}
