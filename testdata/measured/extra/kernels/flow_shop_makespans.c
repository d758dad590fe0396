// Times many orders of jobs on ten machines.
// loopcast: array order[n * jobs] index(jobs), work[10 * jobs]
void flow_shop_makespans_serial(int n, int jobs, const int *order, const int *work, int *span) {
  for (int s = 0; s < n; s++) {
    int done[10] = {0};
    for (int j = 0; j < jobs; j++) {
      int t = 0;
      for (int m = 0; m < 10; m++) {
        t = (t > done[m] ? t : done[m]) + work[10 * order[s * jobs + j] + m];
        done[m] = t;
      }
    }
    span[s] = done[9];
  }
}

// Times many orders of jobs on ten machines.
// loopcast: array order[n * jobs] index(jobs), work[10 * jobs]
void flow_shop_makespans_cpu(int n, int jobs, const int *order, const int *work, int *span) {
  #pragma omp parallel for
  for (int s = 0; s < n; s++) {
    int done[10] = {0};
    for (int j = 0; j < jobs; j++) {
      int t = 0;
      for (int m = 0; m < 10; m++) {
        t = (t > done[m] ? t : done[m]) + work[10 * order[s * jobs + j] + m];
        done[m] = t;
      }
    }
    span[s] = done[9];
  }
}

// Times many orders of jobs on ten machines.
// loopcast: array order[n * jobs] index(jobs), work[10 * jobs]
void flow_shop_makespans_cpu_dynamic64(int n, int jobs, const int *order, const int *work, int *span) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int s = 0; s < n; s++) {
    int done[10] = {0};
    for (int j = 0; j < jobs; j++) {
      int t = 0;
      for (int m = 0; m < 10; m++) {
        t = (t > done[m] ? t : done[m]) + work[10 * order[s * jobs + j] + m];
        done[m] = t;
      }
    }
    span[s] = done[9];
  }
}

// Times many orders of jobs on ten machines.
// loopcast: array order[n * jobs] index(jobs), work[10 * jobs]
void flow_shop_makespans_cpu_guided(int n, int jobs, const int *order, const int *work, int *span) {
  #pragma omp parallel for schedule(guided)
  for (int s = 0; s < n; s++) {
    int done[10] = {0};
    for (int j = 0; j < jobs; j++) {
      int t = 0;
      for (int m = 0; m < 10; m++) {
        t = (t > done[m] ? t : done[m]) + work[10 * order[s * jobs + j] + m];
        done[m] = t;
      }
    }
    span[s] = done[9];
  }
}
