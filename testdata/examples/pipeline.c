#include <math.h>

// Finds the potential of n charges, smooths it in order, and scales it.
// loopcast: set n=100000
void pipeline(int n, const double *x, const double *charge, double *potential) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += charge[j] / sqrt(1 + (x[i] - x[j]) * (x[i] - x[j]));
    potential[i] = sum;
  }
  for (int i = 1; i < n; i++)
    potential[i] = 0.5 * (potential[i] + sin(potential[i - 1]));
  for (int i = 0; i < n; i++)
    potential[i] *= charge[i];
}
