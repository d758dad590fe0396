// Every iteration streams through the same table, whose size crosses the cache levels.
#include <math.h>

// loopcast: sizes n=3390 m=501
// loopcast: sizes n=336 m=125762
// loopcast: sizes n=2181 m=94079
void table_sweep_reuse_serial(int n, int m, const unsigned *key, const unsigned *table, unsigned *y) {
  for (int i = 0; i < n; i++) {
    unsigned s = 0;
    for (int j = 0; j < m; j++)
      s += table[j] ^ key[i];
    y[i] = s;
  }
}
