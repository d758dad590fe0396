#include <math.h>

// Sums a soft potential in a periodic box.
double nearest_image_energy_serial(int n, const double (*r)[3]) {
  double e = 0;
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      double q = 0.01;
      for (int c = 0; c < 3; c++) {
        double d = r[i][c] - r[j][c];
        d -= rint(d);
        q += d * d;
      }
      e += 1 / (q * q * q);
    }
  return e;
}

// Sums a soft potential in a periodic box.
double nearest_image_energy_cpu(int n, const double (*r)[3]) {
  double e = 0;
  #pragma omp parallel for reduction(+:e)
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      double q = 0.01;
      for (int c = 0; c < 3; c++) {
        double d = r[i][c] - r[j][c];
        d -= rint(d);
        q += d * d;
      }
      e += 1 / (q * q * q);
    }
  return e;
}

// Sums a soft potential in a periodic box.
double nearest_image_energy_cpu_simd(int n, const double (*r)[3]) {
  double e = 0;
  #pragma omp parallel for reduction(+:e)
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      double q = 0.01;
      #pragma omp simd reduction(+:q)
      for (int c = 0; c < 3; c++) {
        double d = r[i][c] - r[j][c];
        d -= rint(d);
        q += d * d;
      }
      e += 1 / (q * q * q);
    }
  return e;
}

// Sums a soft potential in a periodic box.
double nearest_image_energy_cpu_dynamic8(int n, const double (*r)[3]) {
  double e = 0;
  #pragma omp parallel for schedule(dynamic, 8) reduction(+:e)
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      double q = 0.01;
      for (int c = 0; c < 3; c++) {
        double d = r[i][c] - r[j][c];
        d -= rint(d);
        q += d * d;
      }
      e += 1 / (q * q * q);
    }
  return e;
}

// Sums a soft potential in a periodic box.
double nearest_image_energy_cpu_inner(int n, const double (*r)[3]) {
  double e = 0;
  for (int i = 0; i < n; i++)
    #pragma omp parallel for reduction(+:e)
    for (int j = i + 1; j < n; j++) {
      double q = 0.01;
      for (int c = 0; c < 3; c++) {
        double d = r[i][c] - r[j][c];
        d -= rint(d);
        q += d * d;
      }
      e += 1 / (q * q * q);
    }
  return e;
}
