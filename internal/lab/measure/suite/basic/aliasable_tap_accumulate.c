// Accumulates filter taps straight into the output element, without restrict.
#include <math.h>

// loopcast: sizes n=9831 taps=27
// loopcast: sizes n=62446 taps=6
// loopcast: sizes n=34305 taps=305
// loopcast: sizes n=1736443 taps=138
void aliasable_tap_accumulate_serial(int n, int taps, const int *x, const int *w, int *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int k = 0; k < taps; k++)
      y[i] += w[k] * x[i + k];
  }
}
