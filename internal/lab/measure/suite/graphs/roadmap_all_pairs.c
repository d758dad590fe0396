// Floyd-Warshall shortest paths on a copy of a dense weight matrix.
// loopcast: sizes n=44
// loopcast: sizes n=55
// loopcast: sizes n=139
// loopcast: sizes n=168
void roadmap_all_pairs_serial(int n, const int w[n][n], int d[n][n]) {
  {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        d[i][j] = i == j ? 0 : w[i][j];
    for (int k = 0; k < n; k++) {
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          if (d[i][k] + d[k][j] < d[i][j])
            d[i][j] = d[i][k] + d[k][j];
    }
  }
}
