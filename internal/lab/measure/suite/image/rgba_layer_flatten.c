// Composites a stack of 8-bit layers.
#include <math.h>
#include <stdint.h>

// loopcast: sizes n=320 l=9
// loopcast: sizes n=18883 l=4
// loopcast: sizes n=24049 l=19
// loopcast: sizes n=272235 l=6
void rgba_layer_flatten_serial(int n, int l, uint8_t a[l][n][4], uint8_t o[n][3]) {
  for (int i = 0; i < n; i++) {
    int v[3] = {0};
    for (int k = 0; k < l; k++)
      for (int c = 0; c < 3; c++) v[c] = (a[k][i][c] * a[k][i][3] + v[c] * (255 - a[k][i][3]) + 127) / 255;
    for (int c = 0; c < 3; c++) o[i][c] = v[c];
  }
}
