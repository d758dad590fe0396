// Steps many Lorenz systems.
void lorenz_midpoint_ensemble_serial(int n, int steps, const double *start, double *end) {
  for (int i = 0; i < n; i++) {
    double x = start[i], y = 1, z = 20;
    for (int t = 0; t < steps; t++) {
      double a = x + 0.02 * (y - x), b = y + 0.002 * (x * (28 - z) - y), c = z + 0.002 * (x * y - 2.667 * z);
      x += 0.04 * (b - a);
      y += 0.004 * (a * (28 - c) - b);
      z += 0.004 * (a * b - 2.667 * c);
    }
    end[i] = z;
  }
}

// Steps many Lorenz systems.
void lorenz_midpoint_ensemble_cpu(int n, int steps, const double *start, double *end) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double x = start[i], y = 1, z = 20;
    for (int t = 0; t < steps; t++) {
      double a = x + 0.02 * (y - x), b = y + 0.002 * (x * (28 - z) - y), c = z + 0.002 * (x * y - 2.667 * z);
      x += 0.04 * (b - a);
      y += 0.004 * (a * (28 - c) - b);
      z += 0.004 * (a * b - 2.667 * c);
    }
    end[i] = z;
  }
}

// Steps many Lorenz systems.
void lorenz_midpoint_ensemble_cpu_dynamic64(int n, int steps, const double *start, double *end) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    double x = start[i], y = 1, z = 20;
    for (int t = 0; t < steps; t++) {
      double a = x + 0.02 * (y - x), b = y + 0.002 * (x * (28 - z) - y), c = z + 0.002 * (x * y - 2.667 * z);
      x += 0.04 * (b - a);
      y += 0.004 * (a * (28 - c) - b);
      z += 0.004 * (a * b - 2.667 * c);
    }
    end[i] = z;
  }
}

// Steps many Lorenz systems.
void lorenz_midpoint_ensemble_cpu_guided(int n, int steps, const double *start, double *end) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    double x = start[i], y = 1, z = 20;
    for (int t = 0; t < steps; t++) {
      double a = x + 0.02 * (y - x), b = y + 0.002 * (x * (28 - z) - y), c = z + 0.002 * (x * y - 2.667 * z);
      x += 0.04 * (b - a);
      y += 0.004 * (a * (28 - c) - b);
      z += 0.004 * (a * b - 2.667 * c);
    }
    end[i] = z;
  }
}
