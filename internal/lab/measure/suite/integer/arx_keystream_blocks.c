// Add-rotate-xor keystream in counter mode, xored onto 16-word blocks.
#include <stdint.h>

#define ROL(v, s) ((v) << (s) | (v) >> (32 - (s)))
static inline void quarter(uint32_t *x, int a, int b, int c, int d) {
  x[a] += x[b]; x[d] = ROL(x[d] ^ x[a], 16);
  x[c] += x[d]; x[b] = ROL(x[b] ^ x[c], 12);
  x[a] += x[b]; x[d] = ROL(x[d] ^ x[a], 8);
  x[c] += x[d]; x[b] = ROL(x[b] ^ x[c], 7);
}

// loopcast: sizes blocks=397 rounds=6
// loopcast: sizes blocks=2019 rounds=10
// loopcast: sizes blocks=11570 rounds=5
// loopcast: sizes blocks=50498 rounds=12
void arx_keystream_blocks_serial(int blocks, int rounds, const uint32_t *restrict key, uint32_t *restrict text) {
  for (int b = 0; b < blocks; ++b) {
    uint32_t x[16];
    for (int i = 0; i < 16; ++i)
      x[i] = key[i];
    x[12] += b;
    for (int r = 0; r < rounds; ++r) {
      quarter(x, 0, 4, 8, 12);
      quarter(x, 1, 5, 9, 13);
      quarter(x, 2, 6, 10, 14);
      quarter(x, 3, 7, 11, 15);
      quarter(x, 0, 5, 10, 15);
      quarter(x, 1, 6, 11, 12);
      quarter(x, 2, 7, 8, 13);
      quarter(x, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; ++i)
      text[16 * b + i] ^= x[i] + key[i];
  }
}
