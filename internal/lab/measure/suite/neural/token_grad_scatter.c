// Accumulates the gradient of an embedding table from the tokens that used it.
// loopcast: sizes n=156 vocab=17452 dim=368
// loopcast: sizes n=20352 vocab=8200 dim=30
// loopcast: sizes n=74568 vocab=42 dim=209
// loopcast: sizes n=68610 vocab=2278 dim=916
// loopcast: array ids[n] index(vocab)
// loopcast: array upstream[n*dim], gtable[vocab*dim]
void token_grad_scatter_serial(int n, int vocab, int dim, const int *ids, const float *upstream, float *gtable) {
  for (int t = 0; t < n; t++)
    for (int d = 0; d < dim; d++) {
      gtable[ids[t] * dim + d] += upstream[t * dim + d];
    }
}
