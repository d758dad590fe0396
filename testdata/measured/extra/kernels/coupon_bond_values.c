#include <math.h>

// Discounts each bond's coupons.
// loopcast: array terms[n] range(1, 60)
void coupon_bond_values_serial(int n, const int *terms, const double *yield, double *value) {
  for (int b = 0; b < n; b++) {
    double v = 0;
    for (int t = 1; t <= terms[b]; t++)
      v += 2.5 / pow(1 + 0.02 * yield[b], t);
    value[b] = v;
  }
}

// Discounts each bond's coupons.
// loopcast: array terms[n] range(1, 60)
void coupon_bond_values_cpu(int n, const int *terms, const double *yield, double *value) {
  #pragma omp parallel for
  for (int b = 0; b < n; b++) {
    double v = 0;
    for (int t = 1; t <= terms[b]; t++)
      v += 2.5 / pow(1 + 0.02 * yield[b], t);
    value[b] = v;
  }
}

// Discounts each bond's coupons.
// loopcast: array terms[n] range(1, 60)
void coupon_bond_values_cpu_simd(int n, const int *terms, const double *yield, double *value) {
  #pragma omp parallel for
  for (int b = 0; b < n; b++) {
    double v = 0;
    #pragma omp simd reduction(+:v)
    for (int t = 1; t <= terms[b]; t++)
      v += 2.5 / pow(1 + 0.02 * yield[b], t);
    value[b] = v;
  }
}

// Discounts each bond's coupons.
// loopcast: array terms[n] range(1, 60)
void coupon_bond_values_cpu_dynamic64(int n, const int *terms, const double *yield, double *value) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int b = 0; b < n; b++) {
    double v = 0;
    for (int t = 1; t <= terms[b]; t++)
      v += 2.5 / pow(1 + 0.02 * yield[b], t);
    value[b] = v;
  }
}
