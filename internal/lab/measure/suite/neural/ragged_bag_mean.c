// Averages the embedding rows of each variable-length bag of tokens.
// loopcast: sizes bags=11 per=45 vocab=6270 dim=174 total=495
// loopcast: sizes bags=980 per=17 vocab=15856 dim=162 total=16660
// loopcast: sizes bags=72610 per=2 vocab=192 dim=67 total=145220
// loopcast: sizes bags=18026 per=73 vocab=606 dim=122 total=1315898
// loopcast: array start[bags+1] offsets(total)
// loopcast: array token[total] index(vocab)
// loopcast: array table[vocab*dim], pooled[bags*dim]
void ragged_bag_mean_serial(int bags, int per, int vocab, int dim, const int *start, const int *token, const float *table,
                     float *pooled, int total) {
  for (int b = 0; b < bags; ++b) {
    int count = start[b + 1] - start[b];
    for (int d = 0; d < dim; ++d) pooled[b * dim + d] = 0.0f;
    for (int e = start[b]; e < start[b + 1]; ++e)
      for (int d = 0; d < dim; ++d)
        pooled[b * dim + d] += table[token[e] * dim + d] / count;
  }
}
