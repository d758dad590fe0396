// Probes a bucketed hash table and returns the payload of the first matching tag.
#include <stdint.h>

// loopcast: sizes n=5266 buckets=522560 ways=2
// loopcast: sizes n=59983 buckets=543 ways=4
// loopcast: sizes n=45018 buckets=427 ways=10
// loopcast: sizes n=1246225 buckets=111 ways=7
void bucket_probe_join_serial(int n, int buckets, int ways, const uint32_t *probe, const uint8_t tag[buckets][ways], const int payload[buckets][ways], int *found) {
  for (int i = 0; i < n; i++) {
    uint32_t h = probe[i] * 0x2c1b3c6du;
    int b = (uint64_t)h * buckets >> 32, result = -1;
    for (int w = 0; w < ways; w++)
      if (tag[b][w] == (probe[i] & 15)) {
        result = payload[b][w];
        break;
      }
    found[i] = result;
  }
}
