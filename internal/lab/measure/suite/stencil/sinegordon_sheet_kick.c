// Symplectic steps of the 2-D sine-Gordon wave equation.
#include <math.h>

// loopcast: sizes rows=33 cols=45 steps=1 dt=0.1
// loopcast: sizes rows=17 cols=279 steps=3 dt=0.1
// loopcast: sizes rows=164 cols=104 steps=12 dt=0.1
// loopcast: sizes rows=2947 cols=98 steps=7 dt=0.1
void sinegordon_sheet_kick_serial(int rows, int cols, int steps, double dt, double *restrict phi, double *restrict mom) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < rows - 1; ++i)
      for (int j = 1; j < cols - 1; ++j) {
        int c = i * cols + j;
        mom[c] += dt * (phi[c - 1] + phi[c + 1] + phi[c - cols] + phi[c + cols] - 4.0 * phi[c] - sin(phi[c]));
      }
    for (int i = 1; i < rows - 1; ++i)
      for (int j = 1; j < cols - 1; ++j)
        phi[i * cols + j] += dt * mom[i * cols + j];
  }
}
