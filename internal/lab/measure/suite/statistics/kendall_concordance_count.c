// Kendall's tau from the concordant and discordant pairs of two integer rankings.
// loopcast: sizes n=450
// loopcast: sizes n=2038
// loopcast: sizes n=3517
// loopcast: sizes n=5679
double kendall_concordance_count_serial(int n, const int *x, const int *y) {
  long agree = 0, differ = 0;
  for (int i = 1; i < n; i++)
    for (int j = 0; j < i; j++) {
      int s = (x[i] - x[j]) * (y[i] - y[j]);
      if (s > 0) agree++;
      else if (s < 0) differ++;
    }
  return (double)(agree - differ) / (0.5 * n * (n - 1));
}
