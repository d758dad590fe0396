// Softened gravitational acceleration of n targets due to m sources.
#include <math.h>

typedef struct { float x, y, z, mass; } Star;

// loopcast: sizes n=441 m=23 eps2=0.01
// loopcast: sizes n=207 m=332 eps2=0.01
// loopcast: sizes n=5271 m=52 eps2=0.01
// loopcast: sizes n=328403 m=16 eps2=0.01
void plummer_cluster_accel_serial(int n, int m, float eps2, const Star *restrict tgt, const Star *restrict src, float *restrict acc) {
  for (int i = 0; i < n; i++) {
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int j = 0; j < m; j++) {
      float dx = src[j].x - tgt[i].x, dy = src[j].y - tgt[i].y, dz = src[j].z - tgt[i].z;
      float inv = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + eps2);
      float s = src[j].mass * inv * inv * inv;
      ax += s * dx;
      ay += s * dy;
      az += s * dz;
    }
    acc[3 * i] = ax;
    acc[3 * i + 1] = ay;
    acc[3 * i + 2] = az;
  }
}
