#include <math.h>

// Finds the potential of n charges, then adds it to a far larger grid of samples.
// loopcast: set n=100000 depth=400
void pipeline(int n, int depth, const double *x, const double *charge, double *potential, double grid[n][depth]) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += charge[j] / sqrt(1 + (x[i] - x[j]) * (x[i] - x[j]));
    potential[i] = sum;
  }
  for (int i = 0; i < n; i++)
    for (int k = 0; k < depth; k++)
      grid[i][k] += potential[i];
}
