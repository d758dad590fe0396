// Causal self-attention with a running softmax, 32 features a head.
#include <math.h>
enum { HD = 32 };
// loopcast: sizes heads=1 len=78
// loopcast: sizes heads=2 len=75
// loopcast: sizes heads=11 len=97
// loopcast: sizes heads=105 len=70
void causal_online_attention_serial(int heads, int len, const float *q, const float *k, const float *v, float *ctx) {
  for (int h = 0; h < heads; h++)
    for (int i = 0; i < len; i++) {
      float acc[HD], top = -30.0f, norm = 0.0f;
      int row = (h * len + i) * HD;
      for (int d = 0; d < HD; d++) acc[d] = 0.0f;
      for (int j = 0; j <= i; j++) {
        int col = (h * len + j) * HD;
        float s = 0.0f;
        for (int d = 0; d < HD; d++) s += q[row + d] * k[col + d];
        s *= 0.17677669f;
        float next = s > top ? s : top;
        float keep = expf(top - next), p = expf(s - next);
        norm = norm * keep + p;
        for (int d = 0; d < HD; d++) acc[d] = acc[d] * keep + p * v[col + d];
        top = next;
      }
      for (int d = 0; d < HD; d++) ctx[row + d] = acc[d] / norm;
    }
}
