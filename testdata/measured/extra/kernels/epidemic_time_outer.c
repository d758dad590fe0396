// Steps many epidemics, with time outermost.
void epidemic_time_outer_serial(int n, int steps, const float *beta, float *s, float *sick) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++) {
      float f = 0.1f * beta[i] * s[i] * sick[i];
      s[i] += 0.02f * (1 - s[i]) - f;
      sick[i] += f - 0.05f * sick[i] + 1e-3f;
    }
}

// Steps many epidemics, with time outermost.
void epidemic_time_outer_cpu(int n, int steps, const float *beta, float *s, float *sick) {
  for (int t = 0; t < steps; t++)
    #pragma omp parallel for
    for (int i = 0; i < n; i++) {
      float f = 0.1f * beta[i] * s[i] * sick[i];
      s[i] += 0.02f * (1 - s[i]) - f;
      sick[i] += f - 0.05f * sick[i] + 1e-3f;
    }
}

// Steps many epidemics, with time outermost.
void epidemic_time_outer_cpu_interchange(int n, int steps, const float *beta, float *s, float *sick) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int t = 0; t < steps; t++) {
      float f = 0.1f * beta[i] * s[i] * sick[i];
      s[i] += 0.02f * (1 - s[i]) - f;
      sick[i] += f - 0.05f * sick[i] + 1e-3f;
    }
}

// Steps many epidemics, with time outermost.
void epidemic_time_outer_cpu_simd(int n, int steps, const float *beta, float *s, float *sick) {
  for (int t = 0; t < steps; t++)
    #pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
      float f = 0.1f * beta[i] * s[i] * sick[i];
      s[i] += 0.02f * (1 - s[i]) - f;
      sick[i] += f - 0.05f * sick[i] + 1e-3f;
    }
}

// Steps many epidemics, with time outermost.
void epidemic_time_outer_cpu_dynamic64(int n, int steps, const float *beta, float *s, float *sick) {
  for (int t = 0; t < steps; t++)
    #pragma omp parallel for schedule(dynamic, 64)
    for (int i = 0; i < n; i++) {
      float f = 0.1f * beta[i] * s[i] * sick[i];
      s[i] += 0.02f * (1 - s[i]) - f;
      sick[i] += f - 0.05f * sick[i] + 1e-3f;
    }
}

// Steps many epidemics, with time outermost.
void epidemic_time_outer_interchange(int n, int steps, const float *beta, float *s, float *sick) {
  for (int i = 0; i < n; i++)
    for (int t = 0; t < steps; t++) {
      float f = 0.1f * beta[i] * s[i] * sick[i];
      s[i] += 0.02f * (1 - s[i]) - f;
      sick[i] += f - 0.05f * sick[i] + 1e-3f;
    }
}
