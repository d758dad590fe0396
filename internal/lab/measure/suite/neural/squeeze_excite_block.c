// Pools channels, mixes them and gates the feature map.
#include <math.h>

// loopcast: sizes b=7 c=68 p=300
// loopcast: sizes b=2 c=322 p=154
// loopcast: sizes b=7 c=87 p=1726
// loopcast: sizes b=59 c=87 p=2365
void squeeze_excite_block_serial(int b, int c, int p, float a[b][c][p], float w[c][c], float m[b][c], float g[b][c], float o[b][c][p]) {
  {
    for (int e = 0; e < b; e++)
      for (int k = 0; k < c; k++) {
        float s = 0;
        for (int i = 0; i < p; i++) s += a[e][k][i];
        m[e][k] = s / p;
      }
    for (int e = 0; e < b; e++)
      for (int k = 0; k < c; k++) {
        float s = 0;
        for (int j = 0; j < c; j++) s += w[k][j] * m[e][j];
        g[e][k] = 1 / (1 + expf(-s / c));
      }
    for (int e = 0; e < b; e++)
      for (int k = 0; k < c; k++)
        for (int i = 0; i < p; i++) o[e][k][i] = a[e][k][i] * g[e][k];
  }
}
