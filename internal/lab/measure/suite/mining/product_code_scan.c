// Approximate query-to-database distances from product-quantisation lookup tables.
#include <stdint.h>
// loopcast: sizes nq=105 n=122 parts=4
// loopcast: sizes nq=14 n=424 parts=34
// loopcast: sizes nq=26 n=16107 parts=16
// loopcast: sizes nq=117 n=54495 parts=7
void product_code_scan_serial(long nq, long n, int parts, const float *restrict lut, const uint8_t *restrict codes,
                       float *restrict dist) {
  for (long q = 0; q < nq; q++)
    for (long i = 0; i < n; i++) {
      float s = 0.f;
      for (int m = 0; m < parts; m++) s += lut[(q * parts + m) * 256 + codes[i * parts + m]];
      dist[q * n + i] = s;
    }
}
