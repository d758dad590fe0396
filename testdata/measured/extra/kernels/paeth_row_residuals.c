#include <stdlib.h>

// Takes each byte's residual from its Paeth predictor.
void paeth_row_residuals_serial(int w, int h, const unsigned char p[h + 1][w + 1], unsigned char out[h][w]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int a = p[y + 1][x], b = p[y][x + 1], c = p[y][x], pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);
      out[y][x] = p[y + 1][x + 1] - (pa <= pb && pa <= pc ? a : pb <= pc ? b : c);
    }
}

// Takes each byte's residual from its Paeth predictor.
void paeth_row_residuals_cpu(int w, int h, const unsigned char p[h + 1][w + 1], unsigned char out[h][w]) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int a = p[y + 1][x], b = p[y][x + 1], c = p[y][x], pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);
      out[y][x] = p[y + 1][x + 1] - (pa <= pb && pa <= pc ? a : pb <= pc ? b : c);
    }
}

// Takes each byte's residual from its Paeth predictor.
void paeth_row_residuals_cpu_collapse(int w, int h, const unsigned char p[h + 1][w + 1], unsigned char out[h][w]) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int a = p[y + 1][x], b = p[y][x + 1], c = p[y][x], pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);
      out[y][x] = p[y + 1][x + 1] - (pa <= pb && pa <= pc ? a : pb <= pc ? b : c);
    }
}

// Takes each byte's residual from its Paeth predictor.
void paeth_row_residuals_cpu_interchange(int w, int h, const unsigned char p[h + 1][w + 1], unsigned char out[h][w]) {
  #pragma omp parallel for
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      int a = p[y + 1][x], b = p[y][x + 1], c = p[y][x], pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);
      out[y][x] = p[y + 1][x + 1] - (pa <= pb && pa <= pc ? a : pb <= pc ? b : c);
    }
}

// Takes each byte's residual from its Paeth predictor.
void paeth_row_residuals_cpu_simd(int w, int h, const unsigned char p[h + 1][w + 1], unsigned char out[h][w]) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    #pragma omp simd
    for (int x = 0; x < w; x++) {
      int a = p[y + 1][x], b = p[y][x + 1], c = p[y][x], pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);
      out[y][x] = p[y + 1][x + 1] - (pa <= pb && pa <= pc ? a : pb <= pc ? b : c);
    }
}

// Takes each byte's residual from its Paeth predictor.
void paeth_row_residuals_cpu_dynamic1(int w, int h, const unsigned char p[h + 1][w + 1], unsigned char out[h][w]) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int a = p[y + 1][x], b = p[y][x + 1], c = p[y][x], pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);
      out[y][x] = p[y + 1][x + 1] - (pa <= pb && pa <= pc ? a : pb <= pc ? b : c);
    }
}

// Takes each byte's residual from its Paeth predictor.
void paeth_row_residuals_cpu_inner(int w, int h, const unsigned char p[h + 1][w + 1], unsigned char out[h][w]) {
  for (int y = 0; y < h; y++)
    #pragma omp parallel for
    for (int x = 0; x < w; x++) {
      int a = p[y + 1][x], b = p[y][x + 1], c = p[y][x], pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);
      out[y][x] = p[y + 1][x + 1] - (pa <= pb && pa <= pc ? a : pb <= pc ? b : c);
    }
}
