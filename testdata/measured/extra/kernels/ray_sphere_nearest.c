#include <math.h>

typedef struct {
  float x, y, z, r;
} sphere;
// Finds each ray's nearest sphere.
void ray_sphere_nearest_serial(int n, int m, const float *dx, const float *dy, const sphere *s, float *depth) {
  for (int i = 0; i < n; i++) {
    float best = 1e9f, u = dx[i] - 1, v = dy[i] - 1, a = u * u + v * v + 1;
    for (int j = 0; j < m; j++) {
      float b = u * (s[j].x - 1) + v * (s[j].y - 1) + s[j].z;
      float c = (s[j].x - 1) * (s[j].x - 1) + (s[j].y - 1) * (s[j].y - 1) + s[j].z * s[j].z - 0.01f * s[j].r,
            d = b * b - a * c;
      if (d > 0) {
        float t = (b - sqrtf(d)) / a;
        if (t < best)
          best = t;
      }
    }
    depth[i] = best;
  }
}

// Finds each ray's nearest sphere.
void ray_sphere_nearest_cpu(int n, int m, const float *dx, const float *dy, const sphere *s, float *depth) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float best = 1e9f, u = dx[i] - 1, v = dy[i] - 1, a = u * u + v * v + 1;
    for (int j = 0; j < m; j++) {
      float b = u * (s[j].x - 1) + v * (s[j].y - 1) + s[j].z;
      float c = (s[j].x - 1) * (s[j].x - 1) + (s[j].y - 1) * (s[j].y - 1) + s[j].z * s[j].z - 0.01f * s[j].r,
            d = b * b - a * c;
      if (d > 0) {
        float t = (b - sqrtf(d)) / a;
        if (t < best)
          best = t;
      }
    }
    depth[i] = best;
  }
}

// Finds each ray's nearest sphere.
void ray_sphere_nearest_cpu_simd(int n, int m, const float *dx, const float *dy, const sphere *s, float *depth) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float best = 1e9f, u = dx[i] - 1, v = dy[i] - 1, a = u * u + v * v + 1;
    #pragma omp simd reduction(min:best)
    for (int j = 0; j < m; j++) {
      float b = u * (s[j].x - 1) + v * (s[j].y - 1) + s[j].z;
      float c = (s[j].x - 1) * (s[j].x - 1) + (s[j].y - 1) * (s[j].y - 1) + s[j].z * s[j].z - 0.01f * s[j].r,
            d = b * b - a * c;
      if (d > 0) {
        float t = (b - sqrtf(d)) / a;
        if (t < best)
          best = t;
      }
    }
    depth[i] = best;
  }
}

// Finds each ray's nearest sphere.
void ray_sphere_nearest_cpu_dynamic64(int n, int m, const float *dx, const float *dy, const sphere *s, float *depth) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    float best = 1e9f, u = dx[i] - 1, v = dy[i] - 1, a = u * u + v * v + 1;
    for (int j = 0; j < m; j++) {
      float b = u * (s[j].x - 1) + v * (s[j].y - 1) + s[j].z;
      float c = (s[j].x - 1) * (s[j].x - 1) + (s[j].y - 1) * (s[j].y - 1) + s[j].z * s[j].z - 0.01f * s[j].r,
            d = b * b - a * c;
      if (d > 0) {
        float t = (b - sqrtf(d)) / a;
        if (t < best)
          best = t;
      }
    }
    depth[i] = best;
  }
}
