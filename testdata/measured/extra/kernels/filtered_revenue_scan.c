// Sums a filtered column product.
double filtered_revenue_scan_serial(long n, const int *day, const int *count, const double *price,
                                    const double *discount) {
  double total = 0;
  for (long i = 0; i < n; i++)
    if (day[i] >= 20 && day[i] < 60 && count[i] < 24)
      total += price[i] * discount[i];
  return total;
}

// Sums a filtered column product.
double filtered_revenue_scan_cpu(long n, const int *day, const int *count, const double *price,
                                    const double *discount) {
  double total = 0;
  #pragma omp parallel for reduction(+:total)
  for (long i = 0; i < n; i++)
    if (day[i] >= 20 && day[i] < 60 && count[i] < 24)
      total += price[i] * discount[i];
  return total;
}

// Sums a filtered column product.
double filtered_revenue_scan_cpu_simd(long n, const int *day, const int *count, const double *price,
                                    const double *discount) {
  double total = 0;
  #pragma omp parallel for simd reduction(+:total)
  for (long i = 0; i < n; i++)
    if (day[i] >= 20 && day[i] < 60 && count[i] < 24)
      total += price[i] * discount[i];
  return total;
}

// Sums a filtered column product.
double filtered_revenue_scan_cpu_dynamic64(long n, const int *day, const int *count, const double *price,
                                    const double *discount) {
  double total = 0;
  #pragma omp parallel for schedule(dynamic, 64) reduction(+:total)
  for (long i = 0; i < n; i++)
    if (day[i] >= 20 && day[i] < 60 && count[i] < 24)
      total += price[i] * discount[i];
  return total;
}
