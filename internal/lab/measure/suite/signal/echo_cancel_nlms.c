// A 16-tap normalised LMS echo canceller on each telephone line; returns the residual energy.
// loopcast: sizes lines=39 len=41 mu=0.3
// loopcast: sizes lines=7 len=2842 mu=0.3
// loopcast: sizes lines=23 len=7079 mu=0.3
// loopcast: sizes lines=3333 len=217 mu=0.3
double echo_cancel_nlms_serial(int lines, int len, float mu, const float far[lines][len + 16], const float mic[lines][len],
                        float resid[lines][len]) {
  double left = 0;
  for (int l = 0; l < lines; l++) {
    float w[16] = {0};
    for (int t = 0; t < len; t++) {
      float e = mic[l][t], p = 1e-3f;
      for (int k = 0; k < 16; k++) {
        e -= w[k] * far[l][t + k];
        p += far[l][t + k] * far[l][t + k];
      }
      float g = mu * e / p;
      for (int k = 0; k < 16; k++) w[k] += g * far[l][t + k];
      resid[l][t] = e;
      left += e * e;
    }
  }
  return left;
}
