// Walks until a barrier is met.
void ruin_walk_lengths_serial(int n, int *length) {
  for (int w = 0; w < n; w++) {
    unsigned r = w * 747796405u + 3;
    int x = 0, t = 0;
    while (x > -12 && x < 12) {
      r ^= r << 13;
      r ^= r >> 17;
      r ^= r << 5;
      x += r & 256 ? 1 : -1;
      t++;
    }
    length[w] = t;
  }
}

// Walks until a barrier is met.
void ruin_walk_lengths_cpu(int n, int *length) {
  #pragma omp parallel for
  for (int w = 0; w < n; w++) {
    unsigned r = w * 747796405u + 3;
    int x = 0, t = 0;
    while (x > -12 && x < 12) {
      r ^= r << 13;
      r ^= r >> 17;
      r ^= r << 5;
      x += r & 256 ? 1 : -1;
      t++;
    }
    length[w] = t;
  }
}

// Walks until a barrier is met.
void ruin_walk_lengths_cpu_dynamic8(int n, int *length) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int w = 0; w < n; w++) {
    unsigned r = w * 747796405u + 3;
    int x = 0, t = 0;
    while (x > -12 && x < 12) {
      r ^= r << 13;
      r ^= r >> 17;
      r ^= r << 5;
      x += r & 256 ? 1 : -1;
      t++;
    }
    length[w] = t;
  }
}
