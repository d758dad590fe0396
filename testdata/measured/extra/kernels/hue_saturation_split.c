#include <math.h>

// Converts colours to hue, saturation and value.
void hue_saturation_split_serial(int n, const float *rgb, float *hsv) {
  for (int i = 0; i < n; i++) {
    float r = rgb[3 * i], g = rgb[3 * i + 1], b = rgb[3 * i + 2], hi = fmaxf(r, fmaxf(g, b)),
          d = hi - fminf(r, fminf(g, b)) + 1e-6f, h;
    if (hi == r)
      h = (g - b) / d;
    else if (hi == g)
      h = 2 + (b - r) / d;
    else
      h = 4 + (r - g) / d;
    hsv[3 * i] = h < 0 ? h + 6 : h;
    hsv[3 * i + 1] = d / hi;
    hsv[3 * i + 2] = hi;
  }
}

// Converts colours to hue, saturation and value.
void hue_saturation_split_cpu(int n, const float *rgb, float *hsv) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float r = rgb[3 * i], g = rgb[3 * i + 1], b = rgb[3 * i + 2], hi = fmaxf(r, fmaxf(g, b)),
          d = hi - fminf(r, fminf(g, b)) + 1e-6f, h;
    if (hi == r)
      h = (g - b) / d;
    else if (hi == g)
      h = 2 + (b - r) / d;
    else
      h = 4 + (r - g) / d;
    hsv[3 * i] = h < 0 ? h + 6 : h;
    hsv[3 * i + 1] = d / hi;
    hsv[3 * i + 2] = hi;
  }
}

// Converts colours to hue, saturation and value.
void hue_saturation_split_cpu_simd(int n, const float *rgb, float *hsv) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    float r = rgb[3 * i], g = rgb[3 * i + 1], b = rgb[3 * i + 2], hi = fmaxf(r, fmaxf(g, b)),
          d = hi - fminf(r, fminf(g, b)) + 1e-6f, h;
    if (hi == r)
      h = (g - b) / d;
    else if (hi == g)
      h = 2 + (b - r) / d;
    else
      h = 4 + (r - g) / d;
    hsv[3 * i] = h < 0 ? h + 6 : h;
    hsv[3 * i + 1] = d / hi;
    hsv[3 * i + 2] = hi;
  }
}

// Converts colours to hue, saturation and value.
void hue_saturation_split_cpu_dynamic64(int n, const float *rgb, float *hsv) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    float r = rgb[3 * i], g = rgb[3 * i + 1], b = rgb[3 * i + 2], hi = fmaxf(r, fmaxf(g, b)),
          d = hi - fminf(r, fminf(g, b)) + 1e-6f, h;
    if (hi == r)
      h = (g - b) / d;
    else if (hi == g)
      h = 2 + (b - r) / d;
    else
      h = 4 + (r - g) / d;
    hsv[3 * i] = h < 0 ? h + 6 : h;
    hsv[3 * i + 1] = d / hi;
    hsv[3 * i + 2] = hi;
  }
}

// Converts colours to hue, saturation and value.
void hue_saturation_split_cpu_guided(int n, const float *rgb, float *hsv) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    float r = rgb[3 * i], g = rgb[3 * i + 1], b = rgb[3 * i + 2], hi = fmaxf(r, fmaxf(g, b)),
          d = hi - fminf(r, fminf(g, b)) + 1e-6f, h;
    if (hi == r)
      h = (g - b) / d;
    else if (hi == g)
      h = 2 + (b - r) / d;
    else
      h = 4 + (r - g) / d;
    hsv[3 * i] = h < 0 ? h + 6 : h;
    hsv[3 * i + 1] = d / hi;
    hsv[3 * i + 2] = hi;
  }
}
