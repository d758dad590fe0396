#include <math.h>

// Finds the power in chosen bins.
void single_bin_resonators_serial(int bins, int n, const double *x, double *power) {
  for (int b = 0; b < bins; b++) {
    double k = 2 * cos(3.0 * (b + 1) / (bins + 1)), s1 = 0, s2 = 0;
    for (int t = 0; t < n; t++) {
      double s = x[t] + k * s1 - s2;
      s2 = s1;
      s1 = s;
    }
    power[b] = s1 * s1 + s2 * s2 - k * s1 * s2;
  }
}

// Finds the power in chosen bins.
void single_bin_resonators_cpu(int bins, int n, const double *x, double *power) {
  #pragma omp parallel for
  for (int b = 0; b < bins; b++) {
    double k = 2 * cos(3.0 * (b + 1) / (bins + 1)), s1 = 0, s2 = 0;
    for (int t = 0; t < n; t++) {
      double s = x[t] + k * s1 - s2;
      s2 = s1;
      s1 = s;
    }
    power[b] = s1 * s1 + s2 * s2 - k * s1 * s2;
  }
}

// Finds the power in chosen bins.
void single_bin_resonators_cpu_dynamic64(int bins, int n, const double *x, double *power) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int b = 0; b < bins; b++) {
    double k = 2 * cos(3.0 * (b + 1) / (bins + 1)), s1 = 0, s2 = 0;
    for (int t = 0; t < n; t++) {
      double s = x[t] + k * s1 - s2;
      s2 = s1;
      s1 = s;
    }
    power[b] = s1 * s1 + s2 * s2 - k * s1 * s2;
  }
}
