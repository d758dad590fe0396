// Counts content-defined chunk boundaries in each segment with a rolling hash.
#include <stdint.h>

// loopcast: sizes segs=94 len=157
// loopcast: sizes segs=994 len=145
// loopcast: sizes segs=3384 len=68
// loopcast: sizes segs=31054 len=153
void rolling_chunk_cuts_serial(int segs, int len, const uint32_t *gear, const uint8_t text[segs][len], int *cuts) {
  for (int s = 0; s < segs; s++) {
    uint32_t h = 0;
    int count = 0, previous = 0;
    for (int j = 0; j < len; j++) {
      h = (h << 1) + gear[text[s][j]];
      if (h >> 26 == 0 && j - previous >= 16) {
        count++;
        previous = j;
      }
    }
    cuts[s] = count;
  }
}
