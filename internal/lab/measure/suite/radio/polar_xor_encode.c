// Polar encoding of byte-packed codewords, stage by stage.
#include <math.h>
#include <stdint.h>

// loopcast: sizes b=223 m=5 n=32
// loopcast: sizes b=53 m=9 n=512
// loopcast: sizes b=140 m=12 n=4096
// loopcast: sizes b=556 m=13 n=8192
void polar_xor_encode_serial(int b, int m, int n, uint8_t x[b][n]) {
  for (int s = 0; s < m; s++) {
    for (int k = 0; k < b; k++)
      for (int j = 0; j < n / 2; j++) {
        int i = (j >> s << (s + 1)) + (j & ((1 << s) - 1));
        x[k][i] ^= x[k][i + (1 << s)];
      }
  }
}
