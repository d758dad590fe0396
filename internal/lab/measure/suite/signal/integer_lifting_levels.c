// In-place multi-level 5/3 integer wavelet transform by predict and update steps.
// loopcast: sizes blocks=1139 levels=4 n=18224
// loopcast: sizes blocks=1448 levels=6 n=92672
// loopcast: sizes blocks=221960 levels=2 n=887840
// loopcast: sizes blocks=179569 levels=5 n=5746208
void integer_lifting_levels_serial(int blocks, int levels, int n, const short *pcm, int *c) {
  {
    for (int i = 0; i < n; i++) c[i] = pcm[i];
    for (int l = 0; l < levels; l++) {
      int s = 1 << l, pairs = n / (2 * s);
      for (int k = 0; k < pairs; k++) {
        int i = (2 * k + 1) * s;
        c[i] -= (c[i - s] + c[i + s < n ? i + s : i - s]) >> 1;
      }
      for (int k = 0; k < pairs; k++) {
        int i = 2 * k * s;
        c[i] += (c[k ? i - s : s] + c[i + s] + 2) >> 2;
      }
    }
  }
}
