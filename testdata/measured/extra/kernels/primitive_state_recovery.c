#include <math.h>

// Turns conserved variables into primitive ones.
void primitive_state_recovery_serial(int n, const double u[n][5], double w[n][6]) {
  for (int i = 0; i < n; i++) {
    double k = 0;
    for (int c = 1; c < 4; c++) {
      w[i][c] = u[i][c] / u[i][0];
      k += w[i][c] * u[i][c];
    }
    w[i][0] = u[i][0];
    w[i][4] = 0.4 * (u[i][4] + 9 - 0.5 * k);
    w[i][5] = sqrt(1.4 * w[i][4] / u[i][0]);
  }
}

// Turns conserved variables into primitive ones.
void primitive_state_recovery_cpu(int n, const double u[n][5], double w[n][6]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double k = 0;
    for (int c = 1; c < 4; c++) {
      w[i][c] = u[i][c] / u[i][0];
      k += w[i][c] * u[i][c];
    }
    w[i][0] = u[i][0];
    w[i][4] = 0.4 * (u[i][4] + 9 - 0.5 * k);
    w[i][5] = sqrt(1.4 * w[i][4] / u[i][0]);
  }
}

// Turns conserved variables into primitive ones.
void primitive_state_recovery_cpu_simd(int n, const double u[n][5], double w[n][6]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double k = 0;
    #pragma omp simd reduction(+:k)
    for (int c = 1; c < 4; c++) {
      w[i][c] = u[i][c] / u[i][0];
      k += w[i][c] * u[i][c];
    }
    w[i][0] = u[i][0];
    w[i][4] = 0.4 * (u[i][4] + 9 - 0.5 * k);
    w[i][5] = sqrt(1.4 * w[i][4] / u[i][0]);
  }
}

// Turns conserved variables into primitive ones.
void primitive_state_recovery_cpu_dynamic64(int n, const double u[n][5], double w[n][6]) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    double k = 0;
    for (int c = 1; c < 4; c++) {
      w[i][c] = u[i][c] / u[i][0];
      k += w[i][c] * u[i][c];
    }
    w[i][0] = u[i][0];
    w[i][4] = 0.4 * (u[i][4] + 9 - 0.5 * k);
    w[i][5] = sqrt(1.4 * w[i][4] / u[i][0]);
  }
}
