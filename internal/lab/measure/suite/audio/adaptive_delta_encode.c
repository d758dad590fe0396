// Four-bit adaptive differential coding of independent blocks.
#include <math.h>
#include <stdint.h>
#define CLAMP(v, lo, hi) ((v) < (lo) ? (lo) : (v) > (hi) ? (hi) : (v))
#define IABS(v) ((v) < 0 ? -(v) : (v))

// loopcast: sizes b=29 n=312
// loopcast: sizes b=6 n=2571
// loopcast: sizes b=15 n=8245
// loopcast: sizes b=72560 n=44
void adaptive_delta_encode_serial(int b, int n, const int16_t *x, int8_t *o) {
  for (int k = 0; k < b; k++) {
    int p = 0, s = 16;
    for (int i = 0; i < n; i++) {
      int q = (x[k*n+i] - p) / s;
      q = CLAMP(q, -8, 7);
      p = CLAMP(p + q * s, -32768, 32767);
      s = IABS(q) > 3 ? s * 3 / 2 : s * 7 / 8;
      s = CLAMP(s, 8, 8000);
      o[k*n+i] = q;
    }
  }
}
