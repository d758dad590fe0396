// Jarque-Bera normality statistic from the first four power sums.
// loopcast: sizes n=36666
// loopcast: sizes n=464679
// loopcast: sizes n=2092413
// loopcast: sizes n=18963941
double jarque_bera_powersums_serial(long n, const float *x) {
  double s1 = 0, s2 = 0, s3 = 0, s4 = 0;
  for (long i = 0; i < n; i++) {
    double v = x[i], v2 = v * v;
    s1 += v;
    s2 += v2;
    s3 += v2 * v;
    s4 += v2 * v2;
  }
  double m = s1 / n, m2 = s2 / n - m * m;
  double m3 = s3 / n - 3 * m * s2 / n + 2 * m * m * m;
  double m4 = s4 / n - 4 * m * s3 / n + 6 * m * m * s2 / n - 3 * m * m * m * m;
  double excess = m4 / (m2 * m2) - 3.0;
  return n / 6.0 * (m3 * m3 / (m2 * m2 * m2) + 0.25 * excess * excess);
}
