// Midpoint quadrature of a product-peak integrand over the unit cube.
// loopcast: sizes nx=8 ny=20 nz=56
// loopcast: sizes nx=207 ny=53 nz=6
// loopcast: sizes nx=18 ny=156 nz=676
// loopcast: sizes nx=428 ny=534 nz=27
double genz_cube_midpoint_serial(int nx, int ny, int nz, const double *centre) {
  double total = 0.0;
  for (int i = 1; i <= nx; i++)
    for (int j = 1; j <= ny; j++)
      for (int k = 1; k <= nz; k++) {
        double x = (i - 0.5) / nx - centre[0], y = (j - 0.5) / ny - centre[1], z = (k - 0.5) / nz - centre[2];
        total += 1.0 / ((0.04 + x * x) * (0.04 + y * y) * (0.04 + z * z));
      }
  return total / nx / ny / nz;
}
