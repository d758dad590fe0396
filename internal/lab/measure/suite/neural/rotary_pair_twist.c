// Applies rotary position embeddings in place to every head of every token.
#include <math.h>
// loopcast: sizes len=3 heads=12 pairs=88
// loopcast: sizes len=21 heads=12 pairs=107
// loopcast: sizes len=441 heads=4 pairs=17
// loopcast: sizes len=1684 heads=10 pairs=44
void rotary_pair_twist_serial(int len, int heads, int pairs, float q[len][heads][2 * pairs]) {
  for (int t = 0; t < len; t++)
    for (int h = 0; h < heads; h++)
      for (int p = 0; p < pairs; p++) {
        float angle = t * powf(10000.0f, -(float)p / pairs);
        float c = cosf(angle), s = sinf(angle);
        float a = q[t][h][2 * p], b = q[t][h][2 * p + 1];
        q[t][h][2 * p] = a * c - b * s;
        q[t][h][2 * p + 1] = a * s + b * c;
      }
}
