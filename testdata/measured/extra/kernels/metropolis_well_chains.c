#include <math.h>

// Runs chains in a double well.
void metropolis_well_chains_serial(int n, int steps, double *end) {
  for (int c = 0; c < n; c++) {
    unsigned r = c * 2654435761u + 1;
    double x = 0;
    for (int t = 0; t < steps; t++) {
      r = r * 1664525 + 1013904223;
      double y = x + (r >> 8) / 8388608.0 - 1, d = (y * y - 1) * (y * y - 1) - (x * x - 1) * (x * x - 1);
      r = r * 1664525 + 1013904223;
      if (d < 0 || (r >> 8) / 16777216.0 < exp(-2 * d))
        x = y;
    }
    end[c] = x;
  }
}

// Runs chains in a double well.
void metropolis_well_chains_cpu(int n, int steps, double *end) {
  #pragma omp parallel for
  for (int c = 0; c < n; c++) {
    unsigned r = c * 2654435761u + 1;
    double x = 0;
    for (int t = 0; t < steps; t++) {
      r = r * 1664525 + 1013904223;
      double y = x + (r >> 8) / 8388608.0 - 1, d = (y * y - 1) * (y * y - 1) - (x * x - 1) * (x * x - 1);
      r = r * 1664525 + 1013904223;
      if (d < 0 || (r >> 8) / 16777216.0 < exp(-2 * d))
        x = y;
    }
    end[c] = x;
  }
}

// Runs chains in a double well.
void metropolis_well_chains_cpu_dynamic8(int n, int steps, double *end) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int c = 0; c < n; c++) {
    unsigned r = c * 2654435761u + 1;
    double x = 0;
    for (int t = 0; t < steps; t++) {
      r = r * 1664525 + 1013904223;
      double y = x + (r >> 8) / 8388608.0 - 1, d = (y * y - 1) * (y * y - 1) - (x * x - 1) * (x * x - 1);
      r = r * 1664525 + 1013904223;
      if (d < 0 || (r >> 8) / 16777216.0 < exp(-2 * d))
        x = y;
    }
    end[c] = x;
  }
}
