// Turns ten-bit high dynamic range codes into linear light.
#include <math.h>
#include <stdint.h>

// loopcast: sizes n=4751
// loopcast: sizes n=6346
// loopcast: sizes n=21053
// loopcast: sizes n=355651
void perceptual_curve_decode_serial(long n, const uint16_t *restrict a, double *restrict o) {
  for (long i = 0; i < n; i++) {
    double p = pow(a[i] / 1023.0, 1 / 78.84375);
    o[i] = 1e4 * pow(fmax(p - 0.8359375, 0) / (18.8515625 - 18.6875 * p), 6.2774);
  }
}
