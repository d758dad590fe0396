// Steers each bird by its neighbours.
void flock_steering_rules_serial(int n, const float *x, const float *y, const float *vx, float *ax) {
  for (int i = 0; i < n; i++) {
    float a = 0;
    int near = 0;
    for (int j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i], r = dx * dx + dy * dy;
      if (j == i || r > 0.04f)
        continue;
      a += vx[j] - vx[i] + dx;
      near++;
      if (r < 0.004f)
        a -= dx / (r + 1e-4f);
    }
    ax[i] = near ? a / near : 0;
  }
}

// Steers each bird by its neighbours.
void flock_steering_rules_cpu(int n, const float *x, const float *y, const float *vx, float *ax) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float a = 0;
    int near = 0;
    for (int j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i], r = dx * dx + dy * dy;
      if (j == i || r > 0.04f)
        continue;
      a += vx[j] - vx[i] + dx;
      near++;
      if (r < 0.004f)
        a -= dx / (r + 1e-4f);
    }
    ax[i] = near ? a / near : 0;
  }
}

// Steers each bird by its neighbours.
void flock_steering_rules_cpu_simd(int n, const float *x, const float *y, const float *vx, float *ax) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float a = 0;
    int near = 0;
    #pragma omp simd reduction(+:a,near)
    for (int j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i], r = dx * dx + dy * dy;
      if (j == i || r > 0.04f)
        continue;
      a += vx[j] - vx[i] + dx;
      near++;
      if (r < 0.004f)
        a -= dx / (r + 1e-4f);
    }
    ax[i] = near ? a / near : 0;
  }
}

// Steers each bird by its neighbours.
void flock_steering_rules_cpu_dynamic64(int n, const float *x, const float *y, const float *vx, float *ax) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    float a = 0;
    int near = 0;
    for (int j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i], r = dx * dx + dy * dy;
      if (j == i || r > 0.04f)
        continue;
      a += vx[j] - vx[i] + dx;
      near++;
      if (r < 0.004f)
        a -= dx / (r + 1e-4f);
    }
    ax[i] = near ? a / near : 0;
  }
}

// Steers each bird by its neighbours.
void flock_steering_rules_cpu_inner(int n, const float *x, const float *y, const float *vx, float *ax) {
  for (int i = 0; i < n; i++) {
    float a = 0;
    int near = 0;
    #pragma omp parallel for reduction(+:a,near)
    for (int j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i], r = dx * dx + dy * dy;
      if (j == i || r > 0.04f)
        continue;
      a += vx[j] - vx[i] + dx;
      near++;
      if (r < 0.004f)
        a -= dx / (r + 1e-4f);
    }
    ax[i] = near ? a / near : 0;
  }
}
