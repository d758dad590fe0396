#include <math.h>

// Maps the potential of atoms on a plane.
void slice_coulomb_map_serial(int n, int atoms, const float *a, float *map) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float e = 0;
      for (int k = 0; k < atoms; k++) {
        float dx = 0.1f * x - a[4 * k], dy = 0.1f * y - a[4 * k + 1];
        e += a[4 * k + 3] / sqrtf(dx * dx + dy * dy + a[4 * k + 2]);
      }
      map[y * n + x] = e;
    }
}

// Maps the potential of atoms on a plane.
void slice_coulomb_map_cpu(int n, int atoms, const float *a, float *map) {
  #pragma omp parallel for
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float e = 0;
      for (int k = 0; k < atoms; k++) {
        float dx = 0.1f * x - a[4 * k], dy = 0.1f * y - a[4 * k + 1];
        e += a[4 * k + 3] / sqrtf(dx * dx + dy * dy + a[4 * k + 2]);
      }
      map[y * n + x] = e;
    }
}

// Maps the potential of atoms on a plane.
void slice_coulomb_map_cpu_collapse(int n, int atoms, const float *a, float *map) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float e = 0;
      for (int k = 0; k < atoms; k++) {
        float dx = 0.1f * x - a[4 * k], dy = 0.1f * y - a[4 * k + 1];
        e += a[4 * k + 3] / sqrtf(dx * dx + dy * dy + a[4 * k + 2]);
      }
      map[y * n + x] = e;
    }
}

// Maps the potential of atoms on a plane.
void slice_coulomb_map_cpu_interchange(int n, int atoms, const float *a, float *map) {
  #pragma omp parallel for
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++) {
      float e = 0;
      for (int k = 0; k < atoms; k++) {
        float dx = 0.1f * x - a[4 * k], dy = 0.1f * y - a[4 * k + 1];
        e += a[4 * k + 3] / sqrtf(dx * dx + dy * dy + a[4 * k + 2]);
      }
      map[y * n + x] = e;
    }
}

// Maps the potential of atoms on a plane.
void slice_coulomb_map_cpu_simd(int n, int atoms, const float *a, float *map) {
  #pragma omp parallel for
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float e = 0;
      #pragma omp simd reduction(+:e)
      for (int k = 0; k < atoms; k++) {
        float dx = 0.1f * x - a[4 * k], dy = 0.1f * y - a[4 * k + 1];
        e += a[4 * k + 3] / sqrtf(dx * dx + dy * dy + a[4 * k + 2]);
      }
      map[y * n + x] = e;
    }
}

// Maps the potential of atoms on a plane.
void slice_coulomb_map_cpu_dynamic1(int n, int atoms, const float *a, float *map) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float e = 0;
      for (int k = 0; k < atoms; k++) {
        float dx = 0.1f * x - a[4 * k], dy = 0.1f * y - a[4 * k + 1];
        e += a[4 * k + 3] / sqrtf(dx * dx + dy * dy + a[4 * k + 2]);
      }
      map[y * n + x] = e;
    }
}

// Maps the potential of atoms on a plane.
void slice_coulomb_map_interchange(int n, int atoms, const float *a, float *map) {
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++) {
      float e = 0;
      for (int k = 0; k < atoms; k++) {
        float dx = 0.1f * x - a[4 * k], dy = 0.1f * y - a[4 * k + 1];
        e += a[4 * k + 3] / sqrtf(dx * dx + dy * dy + a[4 * k + 2]);
      }
      map[y * n + x] = e;
    }
}
