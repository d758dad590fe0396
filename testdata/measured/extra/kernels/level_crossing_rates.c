// Counts each frame's crossings of a level.
void level_crossing_rates_serial(int frames, int n, const float *x, int *count) {
  for (int f = 0; f < frames; f++) {
    count[f] = 0;
    for (int t = 1; t < n; t++)
      if ((x[f * n + t] - 1) * (x[f * n + t - 1] - 1) < 0)
        count[f]++;
  }
}

// Counts each frame's crossings of a level.
void level_crossing_rates_cpu(int frames, int n, const float *x, int *count) {
  #pragma omp parallel for
  for (int f = 0; f < frames; f++) {
    count[f] = 0;
    for (int t = 1; t < n; t++)
      if ((x[f * n + t] - 1) * (x[f * n + t - 1] - 1) < 0)
        count[f]++;
  }
}

// Counts each frame's crossings of a level.
void level_crossing_rates_cpu_dynamic8(int frames, int n, const float *x, int *count) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int f = 0; f < frames; f++) {
    count[f] = 0;
    for (int t = 1; t < n; t++)
      if ((x[f * n + t] - 1) * (x[f * n + t - 1] - 1) < 0)
        count[f]++;
  }
}
