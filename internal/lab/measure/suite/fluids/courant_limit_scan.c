// Largest signal speed over a 3D block of conserved-variable cells.
#include <math.h>

typedef struct { float d, mx, my, mz, e; } Cons;

// loopcast: sizes ni=10 nj=15 nk=40
// loopcast: sizes ni=34 nj=25 nk=20
// loopcast: sizes ni=170 nj=241 nk=5
// loopcast: sizes ni=176 nj=42 nk=360
float courant_limit_scan_serial(int ni, int nj, int nk, const Cons *cell) {
  float fastest = 0.0f;
  for (int k = 0; k < nk; k++)
    for (int j = 0; j < nj; j++)
      for (int i = 0; i < ni; i++) {
        const Cons *c = &cell[i + ni * (j + nj * k)];
        float v2 = (c->mx * c->mx + c->my * c->my + c->mz * c->mz) / (c->d * c->d);
        float p = fmaxf(0.4f * (4.0f * c->e - 0.5f * c->d * v2), 1e-4f);
        float s = sqrtf(v2) + sqrtf(1.4f * p / c->d);
        if (s > fastest)
          fastest = s;
      }
  return 0.5f / fastest;
}
