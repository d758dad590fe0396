// Cross-multiplies 8-bit samples of all antenna pairs.
#include <math.h>
#include <stdint.h>

// loopcast: sizes f=4 a=11 t=375
// loopcast: sizes f=4 a=45 t=400
// loopcast: sizes f=17 a=41 t=89
// loopcast: sizes f=448 a=46 t=208
void antenna_pair_visibility_serial(int f, int a, int t, int8_t x[f][a][t][2], int v[f][a][a][2]) {
  for (int c = 0; c < f; c++)
    for (int i = 0; i < a; i++)
      for (int j = 0; j <= i; j++) {
        int re = 0, im = 0;
        for (int k = 0; k < t; k++) {
          const int8_t *p = x[c][i][k], *q = x[c][j][k];
          re += p[0] * q[0] + p[1] * q[1]; im += p[1] * q[0] - p[0] * q[1];
        }
        v[c][i][j][0] = re; v[c][i][j][1] = im;
      }
}
