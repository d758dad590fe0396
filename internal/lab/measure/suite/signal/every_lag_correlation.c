// Unbiased autocorrelation of a series at every lag.
// loopcast: sizes n=289
// loopcast: sizes n=1088
// loopcast: sizes n=2169
// loopcast: sizes n=4937
void every_lag_correlation_serial(int n, const double *x, double *acf) {
  for (int lag = 0; lag < n; lag++) {
    double s = 0.0;
    for (int t = lag; t < n; t++) s += x[t] * x[t - lag];
    acf[lag] = s / (n - lag);
  }
}
