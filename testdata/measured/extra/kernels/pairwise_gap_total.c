#include <math.h>

// Sums the gaps between all pairs.
double pairwise_gap_total_serial(int n, const double *x) {
  double s = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      s += fabs(x[i] - x[j]);
  return s;
}

// Sums the gaps between all pairs.
double pairwise_gap_total_cpu(int n, const double *x) {
  double s = 0;
  #pragma omp parallel for reduction(+:s)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      s += fabs(x[i] - x[j]);
  return s;
}

// Sums the gaps between all pairs.
double pairwise_gap_total_cpu_simd(int n, const double *x) {
  double s = 0;
  #pragma omp parallel for reduction(+:s)
  for (int i = 0; i < n; i++)
    #pragma omp simd reduction(+:s)
    for (int j = 0; j < i; j++)
      s += fabs(x[i] - x[j]);
  return s;
}

// Sums the gaps between all pairs.
double pairwise_gap_total_cpu_dynamic8(int n, const double *x) {
  double s = 0;
  #pragma omp parallel for schedule(dynamic, 8) reduction(+:s)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      s += fabs(x[i] - x[j]);
  return s;
}

// Sums the gaps between all pairs.
double pairwise_gap_total_cpu_inner(int n, const double *x) {
  double s = 0;
  for (int i = 0; i < n; i++)
    #pragma omp parallel for reduction(+:s)
    for (int j = 0; j < i; j++)
      s += fabs(x[i] - x[j]);
  return s;
}
