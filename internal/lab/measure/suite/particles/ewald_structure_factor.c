// Reciprocal-space Ewald energy from the structure factor on a cube of wave vectors.
#include <math.h>

// loopcast: sizes kmax=1 n=83 alpha=0.02
// loopcast: sizes kmax=3 n=90 alpha=0.02
// loopcast: sizes kmax=6 n=24 alpha=0.02
// loopcast: sizes kmax=2 n=8824 alpha=0.02
double ewald_structure_factor_serial(int kmax, int n, double alpha, const double r[3][n], const double q[n]) {
  double e = 0.0;
  for (int kx = 0; kx <= kmax; kx++)
    for (int ky = -kmax; ky <= kmax; ky++)
      for (int kz = -kmax; kz <= kmax; kz++) {
        int k2 = kx * kx + ky * ky + kz * kz;
        if (k2 != 0) {
          double re = 0.0, im = 0.0;
          for (int i = 0; i < n; i++) {
            double phase = 6.283185307179586 * (kx * r[0][i] + ky * r[1][i] + kz * r[2][i]);
            re += q[i] * cos(phase);
            im += q[i] * sin(phase);
          }
          e += exp(-alpha * k2) / k2 * (re * re + im * im);
        }
      }
  return e;
}
