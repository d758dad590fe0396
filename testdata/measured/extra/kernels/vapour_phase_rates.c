#include <math.h>

// Gives a condensation rate by phase.
void vapour_phase_rates_serial(int n, const float *t, const float *q, float *rate) {
  for (int i = 0; i < n; i++) {
    float c = 60 * (t[i] - 1), e;
    if (c > 0)
      e = 0.61f * expf(17.27f * c / (c + 237.3f));
    else
      e = 0.61f * expf(21.87f * c / (c + 265.5f));
    rate[i] = q[i] > e ? powf(q[i] - e, 1.3f) : 0;
  }
}

// Gives a condensation rate by phase.
void vapour_phase_rates_cpu(int n, const float *t, const float *q, float *rate) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float c = 60 * (t[i] - 1), e;
    if (c > 0)
      e = 0.61f * expf(17.27f * c / (c + 237.3f));
    else
      e = 0.61f * expf(21.87f * c / (c + 265.5f));
    rate[i] = q[i] > e ? powf(q[i] - e, 1.3f) : 0;
  }
}

// Gives a condensation rate by phase.
void vapour_phase_rates_cpu_simd(int n, const float *t, const float *q, float *rate) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    float c = 60 * (t[i] - 1), e;
    if (c > 0)
      e = 0.61f * expf(17.27f * c / (c + 237.3f));
    else
      e = 0.61f * expf(21.87f * c / (c + 265.5f));
    rate[i] = q[i] > e ? powf(q[i] - e, 1.3f) : 0;
  }
}

// Gives a condensation rate by phase.
void vapour_phase_rates_cpu_dynamic1(int n, const float *t, const float *q, float *rate) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    float c = 60 * (t[i] - 1), e;
    if (c > 0)
      e = 0.61f * expf(17.27f * c / (c + 237.3f));
    else
      e = 0.61f * expf(21.87f * c / (c + 265.5f));
    rate[i] = q[i] > e ? powf(q[i] - e, 1.3f) : 0;
  }
}

// Gives a condensation rate by phase.
void vapour_phase_rates_cpu_guided(int n, const float *t, const float *q, float *rate) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    float c = 60 * (t[i] - 1), e;
    if (c > 0)
      e = 0.61f * expf(17.27f * c / (c + 237.3f));
    else
      e = 0.61f * expf(21.87f * c / (c + 265.5f));
    rate[i] = q[i] > e ? powf(q[i] - e, 1.3f) : 0;
  }
}
