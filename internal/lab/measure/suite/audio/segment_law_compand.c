// Logarithmic eight-bit companding of 16-bit samples.
#include <math.h>
#define IABS(v) ((v) < 0 ? -(v) : (v))

// loopcast: sizes n=156277
// loopcast: sizes n=5133369
// loopcast: sizes n=15781361
void segment_law_compand_serial(long n, const short *x, unsigned char *o) {
  for (long i = 0; i < n; i++) {
    int v = IABS(x[i]) + 132, e = 0;
    while (v >> (e + 8)) e++;
    o[i] = ~((x[i] < 0) << 7 | e << 4 | (v >> (e + 3) & 15));
  }
}
