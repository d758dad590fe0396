// Rolls a complex volume by half its extent on each axis and narrows it to float.

// loopcast: sizes nx=14 ny=26 nz=389
// loopcast: sizes nx=299 ny=11 nz=379
// loopcast: sizes nx=261 ny=81 nz=253
// loopcast: sizes nx=281 ny=139 nz=280
void spectrum_centre_roll_serial(long nx, long ny, long nz, const double *restrict re, const double *restrict im, float *restrict z) {
  for (long k = 0; k < nz; k++)
    for (long j = 0; j < ny; j++)
      for (long i = 0; i < nx; i++) {
        long from = (k * ny + j) * nx + i;
        long to = ((k + nz / 2) % nz * ny + (j + ny / 2) % ny) * nx + (i + nx / 2) % nx;
        z[2 * to] = (float)re[from];
        z[2 * to + 1] = (float)im[from];
      }
}
