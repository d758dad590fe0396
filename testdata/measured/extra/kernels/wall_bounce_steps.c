// Bounces particles between walls.
void wall_bounce_steps_serial(int n, int steps, float *x, float *v) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++) {
      x[i] += 0.2f * v[i];
      if (x[i] > 2) {
        x[i] = 4 - x[i];
        v[i] = -v[i];
      } else if (x[i] < 0) {
        x[i] = -x[i];
        v[i] = -v[i];
      }
    }
}

// Bounces particles between walls.
void wall_bounce_steps_cpu(int n, int steps, float *x, float *v) {
  for (int t = 0; t < steps; t++)
    #pragma omp parallel for
    for (int i = 0; i < n; i++) {
      x[i] += 0.2f * v[i];
      if (x[i] > 2) {
        x[i] = 4 - x[i];
        v[i] = -v[i];
      } else if (x[i] < 0) {
        x[i] = -x[i];
        v[i] = -v[i];
      }
    }
}

// Bounces particles between walls.
void wall_bounce_steps_cpu_interchange(int n, int steps, float *x, float *v) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int t = 0; t < steps; t++) {
      x[i] += 0.2f * v[i];
      if (x[i] > 2) {
        x[i] = 4 - x[i];
        v[i] = -v[i];
      } else if (x[i] < 0) {
        x[i] = -x[i];
        v[i] = -v[i];
      }
    }
}

// Bounces particles between walls.
void wall_bounce_steps_cpu_simd(int n, int steps, float *x, float *v) {
  for (int t = 0; t < steps; t++)
    #pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
      x[i] += 0.2f * v[i];
      if (x[i] > 2) {
        x[i] = 4 - x[i];
        v[i] = -v[i];
      } else if (x[i] < 0) {
        x[i] = -x[i];
        v[i] = -v[i];
      }
    }
}

// Bounces particles between walls.
void wall_bounce_steps_cpu_dynamic8(int n, int steps, float *x, float *v) {
  for (int t = 0; t < steps; t++)
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 0; i < n; i++) {
      x[i] += 0.2f * v[i];
      if (x[i] > 2) {
        x[i] = 4 - x[i];
        v[i] = -v[i];
      } else if (x[i] < 0) {
        x[i] = -x[i];
        v[i] = -v[i];
      }
    }
}
