#include <math.h>

typedef struct {
  double re, im;
} bin;
// Gives each bin's level and phase.
void spectrum_decibel_phase_serial(int n, const bin *z, double *db, double *phase) {
  for (int i = 0; i < n; i++) {
    db[i] = 20 * log10(hypot(z[i].re, z[i].im));
    phase[i] = atan2(z[i].im, z[i].re);
  }
}

// Gives each bin's level and phase.
void spectrum_decibel_phase_cpu(int n, const bin *z, double *db, double *phase) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    db[i] = 20 * log10(hypot(z[i].re, z[i].im));
    phase[i] = atan2(z[i].im, z[i].re);
  }
}

// Gives each bin's level and phase.
void spectrum_decibel_phase_cpu_simd(int n, const bin *z, double *db, double *phase) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    db[i] = 20 * log10(hypot(z[i].re, z[i].im));
    phase[i] = atan2(z[i].im, z[i].re);
  }
}

// Gives each bin's level and phase.
void spectrum_decibel_phase_cpu_dynamic1(int n, const bin *z, double *db, double *phase) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    db[i] = 20 * log10(hypot(z[i].re, z[i].im));
    phase[i] = atan2(z[i].im, z[i].re);
  }
}
