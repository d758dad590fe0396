#include <math.h>

// Finds a matrix's infinity norm.
double largest_row_norm_serial(int n, int m, const double *a) {
  double most = 0;
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int j = 0; j < m; j++)
      s += fabs(a[i * m + j]);
    if (s > most)
      most = s;
  }
  return most;
}

// Finds a matrix's infinity norm.
double largest_row_norm_cpu(int n, int m, const double *a) {
  double most = 0;
  #pragma omp parallel for reduction(max:most)
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int j = 0; j < m; j++)
      s += fabs(a[i * m + j]);
    if (s > most)
      most = s;
  }
  return most;
}

// Finds a matrix's infinity norm.
double largest_row_norm_cpu_simd(int n, int m, const double *a) {
  double most = 0;
  #pragma omp parallel for reduction(max:most)
  for (int i = 0; i < n; i++) {
    double s = 0;
    #pragma omp simd reduction(+:s)
    for (int j = 0; j < m; j++)
      s += fabs(a[i * m + j]);
    if (s > most)
      most = s;
  }
  return most;
}

// Finds a matrix's infinity norm.
double largest_row_norm_cpu_dynamic1(int n, int m, const double *a) {
  double most = 0;
  #pragma omp parallel for schedule(dynamic, 1) reduction(max:most)
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int j = 0; j < m; j++)
      s += fabs(a[i * m + j]);
    if (s > most)
      most = s;
  }
  return most;
}

// Finds a matrix's infinity norm.
double largest_row_norm_cpu_inner(int n, int m, const double *a) {
  double most = 0;
  for (int i = 0; i < n; i++) {
    double s = 0;
    #pragma omp parallel for reduction(+:s)
    for (int j = 0; j < m; j++)
      s += fabs(a[i * m + j]);
    if (s > most)
      most = s;
  }
  return most;
}
