// Counts template matches of length three and four within several series.
#include <math.h>

// loopcast: sizes ns=89 n=56 tol=0.25
// loopcast: sizes ns=44 n=144 tol=0.25
// loopcast: sizes ns=24 n=236 tol=0.25
// loopcast: sizes ns=2 n=1729 tol=0.25
double template_recurrence_ratio_serial(int ns, int n, float tol, const float *restrict x) {
  long three = 0, four = 0;
  for (int s = 0; s < ns; s++)
    for (int i = 0; i < n - 3; i++)
      for (int j = 0; j < n - 3; j++) {
        const float *z = x + s * n;
        float far = 0;
        for (int k = 0; k < 3; k++) far = fmaxf(far, fabsf(z[i + k] - z[j + k]));
        if (i != j && far < tol) {
          three++;
          four += fabsf(z[i + 3] - z[j + 3]) < tol;
        }
      }
  return (four + 1.0) / (three + 1.0);
}
