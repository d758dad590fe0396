// Tanimoto similarity between two sets of bit fingerprints.
#include <stdint.h>
static inline int ones(uint32_t v) {
  v -= (v >> 1) & 0x55555555u;
  v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
  return (((v + (v >> 4)) & 0x0f0f0f0fu) * 0x01010101u) >> 24;
}
// loopcast: sizes na=269 nb=20 words=5
// loopcast: sizes na=10 nb=3112 words=15
// loopcast: sizes na=1182 nb=664 words=17
// loopcast: sizes na=1486 nb=378 words=52
void fingerprint_tanimoto_grid_serial(int na, int nb, int words, const uint32_t *fa, const uint32_t *fb, float *sim) {
  for (int i = 0; i < na; i++)
    for (int j = 0; j < nb; j++) {
      int both = 0, either = 0;
      for (int w = 0; w < words; w++) {
        both += ones(fa[i * words + w] & fb[j * words + w]);
        either += ones(fa[i * words + w] | fb[j * words + w]);
      }
      sim[i * nb + j] = either ? (float)both / either : 1.0f;
    }
}
