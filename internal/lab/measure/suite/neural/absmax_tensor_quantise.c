// Finds the largest magnitude in a tensor and quantises the tensor to int8 with it.
#include <math.h>
// loopcast: sizes count=161425
// loopcast: sizes count=693610
// loopcast: sizes count=843271
// loopcast: sizes count=8776945
float absmax_tensor_quantise_serial(long count, const float *t, signed char *q) {
  float peak = 1e-8f;
  {
    for (long i = 0; i < count; i++) peak = fmaxf(peak, fabsf(t[i]));
    float step = peak / 127.0f;
    for (long i = 0; i < count; i++) q[i] = (signed char)roundf(t[i] / step);
  }
  return peak;
}
