// Nested-loop join that counts pairs with close keys and equal tags.

// loopcast: sizes n=8 m=21910 band=500
// loopcast: sizes n=410 m=862 band=500
// loopcast: sizes n=560 m=21857 band=500
long nested_band_join_serial(int n, int m, int band, const int *lkey, const short *ltag, const int *rkey, const short *rtag) {
  long pairs = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int gap = lkey[i] - rkey[j];
      if (gap >= -band && gap <= band && ltag[i] == rtag[j])
        pairs++;
    }
  return pairs;
}
