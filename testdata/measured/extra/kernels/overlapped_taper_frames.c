#include <math.h>

// Cuts a signal into tapered frames.
void overlapped_taper_frames_serial(int frames, int n, const float *x, float *out) {
  for (int f = 0; f < frames; f++)
    for (int t = 0; t < 2 * n; t++)
      out[2 * f * n + t] = x[f * n + t] * (0.54f - 0.46f * cosf(3.14159f * t / n));
}

// Cuts a signal into tapered frames.
void overlapped_taper_frames_cpu(int frames, int n, const float *x, float *out) {
  #pragma omp parallel for
  for (int f = 0; f < frames; f++)
    for (int t = 0; t < 2 * n; t++)
      out[2 * f * n + t] = x[f * n + t] * (0.54f - 0.46f * cosf(3.14159f * t / n));
}

// Cuts a signal into tapered frames.
void overlapped_taper_frames_cpu_collapse(int frames, int n, const float *x, float *out) {
  #pragma omp parallel for collapse(2)
  for (int f = 0; f < frames; f++)
    for (int t = 0; t < 2 * n; t++)
      out[2 * f * n + t] = x[f * n + t] * (0.54f - 0.46f * cosf(3.14159f * t / n));
}

// Cuts a signal into tapered frames.
void overlapped_taper_frames_cpu_interchange(int frames, int n, const float *x, float *out) {
  #pragma omp parallel for
  for (int t = 0; t < 2 * n; t++)
    for (int f = 0; f < frames; f++)
      out[2 * f * n + t] = x[f * n + t] * (0.54f - 0.46f * cosf(3.14159f * t / n));
}

// Cuts a signal into tapered frames.
void overlapped_taper_frames_cpu_simd(int frames, int n, const float *x, float *out) {
  #pragma omp parallel for
  for (int f = 0; f < frames; f++)
    #pragma omp simd
    for (int t = 0; t < 2 * n; t++)
      out[2 * f * n + t] = x[f * n + t] * (0.54f - 0.46f * cosf(3.14159f * t / n));
}

// Cuts a signal into tapered frames.
void overlapped_taper_frames_cpu_dynamic1(int frames, int n, const float *x, float *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int f = 0; f < frames; f++)
    for (int t = 0; t < 2 * n; t++)
      out[2 * f * n + t] = x[f * n + t] * (0.54f - 0.46f * cosf(3.14159f * t / n));
}

// Cuts a signal into tapered frames.
void overlapped_taper_frames_cpu_inner(int frames, int n, const float *x, float *out) {
  for (int f = 0; f < frames; f++)
    #pragma omp parallel for
    for (int t = 0; t < 2 * n; t++)
      out[2 * f * n + t] = x[f * n + t] * (0.54f - 0.46f * cosf(3.14159f * t / n));
}
