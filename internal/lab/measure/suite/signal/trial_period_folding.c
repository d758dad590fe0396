// Folds a byte series at many periods into phase bins.
#include <math.h>
#include <stdint.h>

// loopcast: sizes n=628 p=108 b=21
// loopcast: sizes n=1849 p=579 b=80
// loopcast: sizes n=1133689 p=8 b=63
void trial_period_folding_serial(int n, int p, int b, const uint8_t *x, unsigned *o) {
  for (int k = 0; k < p; k++)
    for (int i = 0; i < n; i++) {
      unsigned phase = i * (9000001u + 40503u * k);
      o[k * b + ((phase >> 16) * b >> 16)] += x[i];
    }
}
