// Variance of bootstrap means, resampling with a multiplicative generator.
// loopcast: sizes n=179 reps=21
// loopcast: sizes n=4239 reps=6
// loopcast: sizes n=106309 reps=6
// loopcast: sizes n=31921 reps=172
double bootstrap_mean_spread_serial(long n, long reps, const double *sample, double *means) {
  double centre = 0.0, spread = 0.0;
  {
    for (long b = 0; b < reps; b++) {
      unsigned long state = 1 + b * 104729 % 2147483646;
      double s = 0.0;
      for (long i = 0; i < n; i++) {
        state = state * 48271 % 2147483647;
        s += sample[state % n];
      }
      means[b] = s / n;
      centre += s / n / reps;
    }
    for (long b = 0; b < reps; b++)
      spread += (means[b] - centre) * (means[b] - centre);
  }
  return spread / (reps - 1);
}
