#include <math.h>

typedef struct {
  float x, y, z;
} point;
// Finds each triangle's normal.
// loopcast: array face[6 * n] index(n), p[n]
void face_unit_normals_serial(int n, const int *face, const point *p, point *normal) {
  for (int f = 0; f < 2 * n; f++) {
    point a = p[face[3 * f]], b = p[face[3 * f + 1]], c = p[face[3 * f + 2]];
    float x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y),
          y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
    float z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x), l = 1 / sqrtf(x * x + y * y + z * z + 1e-9f);
    normal[f].x = x * l;
    normal[f].y = y * l;
    normal[f].z = z * l;
  }
}

// Finds each triangle's normal.
// loopcast: array face[6 * n] index(n), p[n]
void face_unit_normals_cpu(int n, const int *face, const point *p, point *normal) {
  #pragma omp parallel for
  for (int f = 0; f < 2 * n; f++) {
    point a = p[face[3 * f]], b = p[face[3 * f + 1]], c = p[face[3 * f + 2]];
    float x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y),
          y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
    float z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x), l = 1 / sqrtf(x * x + y * y + z * z + 1e-9f);
    normal[f].x = x * l;
    normal[f].y = y * l;
    normal[f].z = z * l;
  }
}

// Finds each triangle's normal.
// loopcast: array face[6 * n] index(n), p[n]
void face_unit_normals_cpu_simd(int n, const int *face, const point *p, point *normal) {
  #pragma omp parallel for simd
  for (int f = 0; f < 2 * n; f++) {
    point a = p[face[3 * f]], b = p[face[3 * f + 1]], c = p[face[3 * f + 2]];
    float x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y),
          y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
    float z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x), l = 1 / sqrtf(x * x + y * y + z * z + 1e-9f);
    normal[f].x = x * l;
    normal[f].y = y * l;
    normal[f].z = z * l;
  }
}

// Finds each triangle's normal.
// loopcast: array face[6 * n] index(n), p[n]
void face_unit_normals_cpu_dynamic64(int n, const int *face, const point *p, point *normal) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int f = 0; f < 2 * n; f++) {
    point a = p[face[3 * f]], b = p[face[3 * f + 1]], c = p[face[3 * f + 2]];
    float x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y),
          y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
    float z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x), l = 1 / sqrtf(x * x + y * y + z * z + 1e-9f);
    normal[f].x = x * l;
    normal[f].y = y * l;
    normal[f].z = z * l;
  }
}

// Finds each triangle's normal.
// loopcast: array face[6 * n] index(n), p[n]
void face_unit_normals_simd(int n, const int *face, const point *p, point *normal) {
  #pragma omp simd
  for (int f = 0; f < 2 * n; f++) {
    point a = p[face[3 * f]], b = p[face[3 * f + 1]], c = p[face[3 * f + 2]];
    float x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y),
          y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
    float z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x), l = 1 / sqrtf(x * x + y * y + z * z + 1e-9f);
    normal[f].x = x * l;
    normal[f].y = y * l;
    normal[f].z = z * l;
  }
}
