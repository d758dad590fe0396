#include <math.h>

// Passes light down each column of air.
void grey_radiation_columns_serial(int columns, int levels, const double *tau, const double *t, double *flux) {
  for (int c = 0; c < columns; c++) {
    double f = 0;
    for (int k = 0; k < levels; k++) {
      double e = exp(-0.1 * tau[k * columns + c]), q = t[k * columns + c];
      f = f * e + q * q * q * q * (1 - e);
      flux[k * columns + c] = f;
    }
  }
}

// Passes light down each column of air.
void grey_radiation_columns_cpu(int columns, int levels, const double *tau, const double *t, double *flux) {
  #pragma omp parallel for
  for (int c = 0; c < columns; c++) {
    double f = 0;
    for (int k = 0; k < levels; k++) {
      double e = exp(-0.1 * tau[k * columns + c]), q = t[k * columns + c];
      f = f * e + q * q * q * q * (1 - e);
      flux[k * columns + c] = f;
    }
  }
}

// Passes light down each column of air.
void grey_radiation_columns_cpu_dynamic8(int columns, int levels, const double *tau, const double *t, double *flux) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int c = 0; c < columns; c++) {
    double f = 0;
    for (int k = 0; k < levels; k++) {
      double e = exp(-0.1 * tau[k * columns + c]), q = t[k * columns + c];
      f = f * e + q * q * q * q * (1 - e);
      flux[k * columns + c] = f;
    }
  }
}

// Passes light down each column of air.
void grey_radiation_columns_cpu_guided(int columns, int levels, const double *tau, const double *t, double *flux) {
  #pragma omp parallel for schedule(guided)
  for (int c = 0; c < columns; c++) {
    double f = 0;
    for (int k = 0; k < levels; k++) {
      double e = exp(-0.1 * tau[k * columns + c]), q = t[k * columns + c];
      f = f * e + q * q * q * q * (1 - e);
      flux[k * columns + c] = f;
    }
  }
}
