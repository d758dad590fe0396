#include <math.h>

// Smooths with weights that fall with the difference.
void range_weighted_smooth_serial(int w, int h, const float in[h + 4][w + 4], float out[h][w]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, t = 0;
      for (int v = 0; v < 5; v++)
        for (int u = 0; u < 5; u++) {
          float d = in[y + v][x + u] - in[y + 2][x + 2], k = expf(-4 * d * d);
          s += k * in[y + v][x + u];
          t += k;
        }
      out[y][x] = s / t;
    }
}

// Smooths with weights that fall with the difference.
void range_weighted_smooth_cpu(int w, int h, const float in[h + 4][w + 4], float out[h][w]) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, t = 0;
      for (int v = 0; v < 5; v++)
        for (int u = 0; u < 5; u++) {
          float d = in[y + v][x + u] - in[y + 2][x + 2], k = expf(-4 * d * d);
          s += k * in[y + v][x + u];
          t += k;
        }
      out[y][x] = s / t;
    }
}

// Smooths with weights that fall with the difference.
void range_weighted_smooth_cpu_collapse(int w, int h, const float in[h + 4][w + 4], float out[h][w]) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, t = 0;
      for (int v = 0; v < 5; v++)
        for (int u = 0; u < 5; u++) {
          float d = in[y + v][x + u] - in[y + 2][x + 2], k = expf(-4 * d * d);
          s += k * in[y + v][x + u];
          t += k;
        }
      out[y][x] = s / t;
    }
}

// Smooths with weights that fall with the difference.
void range_weighted_smooth_cpu_interchange(int w, int h, const float in[h + 4][w + 4], float out[h][w]) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, t = 0;
      for (int u = 0; u < 5; u++)
        for (int v = 0; v < 5; v++) {
          float d = in[y + v][x + u] - in[y + 2][x + 2], k = expf(-4 * d * d);
          s += k * in[y + v][x + u];
          t += k;
        }
      out[y][x] = s / t;
    }
}

// Smooths with weights that fall with the difference.
void range_weighted_smooth_cpu_simd(int w, int h, const float in[h + 4][w + 4], float out[h][w]) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, t = 0;
      for (int v = 0; v < 5; v++)
        #pragma omp simd reduction(+:s,t)
        for (int u = 0; u < 5; u++) {
          float d = in[y + v][x + u] - in[y + 2][x + 2], k = expf(-4 * d * d);
          s += k * in[y + v][x + u];
          t += k;
        }
      out[y][x] = s / t;
    }
}

// Smooths with weights that fall with the difference.
void range_weighted_smooth_cpu_dynamic64(int w, int h, const float in[h + 4][w + 4], float out[h][w]) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, t = 0;
      for (int v = 0; v < 5; v++)
        for (int u = 0; u < 5; u++) {
          float d = in[y + v][x + u] - in[y + 2][x + 2], k = expf(-4 * d * d);
          s += k * in[y + v][x + u];
          t += k;
        }
      out[y][x] = s / t;
    }
}

// Smooths with weights that fall with the difference.
void range_weighted_smooth_cpu_guided(int w, int h, const float in[h + 4][w + 4], float out[h][w]) {
  #pragma omp parallel for schedule(guided)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, t = 0;
      for (int v = 0; v < 5; v++)
        for (int u = 0; u < 5; u++) {
          float d = in[y + v][x + u] - in[y + 2][x + 2], k = expf(-4 * d * d);
          s += k * in[y + v][x + u];
          t += k;
        }
      out[y][x] = s / t;
    }
}
