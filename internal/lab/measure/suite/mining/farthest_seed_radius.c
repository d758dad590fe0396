// Tracks each point's distance to a growing set of k-means seeds and sums the covering radii.
#include <math.h>
typedef struct { float x, y, z, weight; } Sample;
// loopcast: sizes n=2355 seeds=22
// loopcast: sizes n=17566 seeds=5
// loopcast: sizes n=89131 seeds=10
// loopcast: sizes n=35335 seeds=125
double farthest_seed_radius_serial(int n, int seeds, const Sample *p, float *gap) {
  double total = 0;
  for (int s = 0; s < seeds; s++) {
    int pick = (int)(s * 7919L % n);
    float radius = 0;
    for (int i = 0; i < n; i++) {
      float dx = p[i].x - p[pick].x, dy = p[i].y - p[pick].y, dz = p[i].z - p[pick].z;
      float e = p[i].weight * (dx * dx + dy * dy + dz * dz);
      if (s == 0 || e < gap[i]) gap[i] = e;
      if (gap[i] > radius) radius = gap[i];
    }
    total += sqrt(radius);
  }
  return total;
}
