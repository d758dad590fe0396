// Fixed-point nine-point diffusion of 8-bit cells on a torus, two half-steps per round.
#include <stdint.h>

// loopcast: sizes h=34 w=129 rounds=7
// loopcast: sizes h=11 w=3716 rounds=7
// loopcast: sizes h=995 w=277 rounds=7
// loopcast: sizes h=774 w=9760 rounds=3
void byte_heat_torus_serial(int h, int w, int rounds, uint8_t *restrict grid, uint8_t *restrict half) {
  for (int r = 0; r < rounds; r++) {
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        half[y * w + x] = (grid[y * w + (x ? x - 1 : w - 1)] + 2 * grid[y * w + x] + grid[y * w + (x + 1 < w ? x + 1 : 0)] + 2) >> 2;
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        grid[y * w + x] = (half[(y + h - 1) % h * w + x] + 2 * half[y * w + x] + half[(y + 1) % h * w + x] + 1) >> 2;
  }
}
