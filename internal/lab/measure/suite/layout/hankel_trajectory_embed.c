// Builds column-major Hankel matrices from several series, latest sample first.

// loopcast: sizes ch=2 n=11936 w=21
// loopcast: sizes ch=94 n=109 w=37
// loopcast: sizes ch=7 n=28601 w=14
// loopcast: sizes ch=12 n=11839 w=54
void hankel_trajectory_embed_serial(int ch, int n, int w, const float *restrict x, double *restrict h) {
  for (int c = 0; c < ch; c++)
    for (int i = 0; i < n; i++)
      for (int k = w - 1; k >= 0; k--)
        h[(c * w + w - 1 - k) * n + i] = x[c * (n + w) + i + k];
}
