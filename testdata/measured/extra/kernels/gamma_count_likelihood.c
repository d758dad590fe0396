#include <math.h>

// Sums a negative binomial likelihood.
double gamma_count_likelihood_serial(int n, const int *k, const double *mu) {
  double s = 0;
  for (int i = 0; i < n; i++)
    s += lgamma(k[i] + 2.5) - lgamma(k[i] + 1.0) + k[i] * log(mu[i]) - (k[i] + 2.5) * log1p(mu[i]);
  return s;
}
