// Square-and-multiply powers of every base under every modulus.
#include <stdint.h>

// loopcast: sizes n=97 m=6 bits=16
// loopcast: sizes n=138 m=9 bits=23
// loopcast: sizes n=12 m=1774 bits=11
// loopcast: sizes n=1173 m=675 bits=11
// loopcast: array base[n] range(2, 1000000000), modulus[m] range(1000000, 2000000000)
void modular_power_grid_serial(int n, int m, int bits, const uint32_t *base, const uint32_t *modulus, uint32_t power[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      uint64_t q = modulus[j], b = base[i], r = 1;
      for (int k = 0; k < bits; k++) {
        if ((q - 1) >> k & 1)
          r = r * b % q;
        b = b * b % q;
      }
      power[i][j] = (uint32_t)r;
    }
}
