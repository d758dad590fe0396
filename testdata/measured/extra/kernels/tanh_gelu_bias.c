#include <math.h>

// Adds a bias and applies a smooth gate.
void tanh_gelu_bias_serial(int n, int d, const float *x, const float *b, float *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < d; j++) {
      float v = x[i * d + j] + b[j];
      y[i * d + j] = 0.5f * v * (1 + tanhf(0.79788f * (v + 0.044715f * v * v * v)));
    }
}

// Adds a bias and applies a smooth gate.
void tanh_gelu_bias_cpu(int n, int d, const float *x, const float *b, float *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < d; j++) {
      float v = x[i * d + j] + b[j];
      y[i * d + j] = 0.5f * v * (1 + tanhf(0.79788f * (v + 0.044715f * v * v * v)));
    }
}

// Adds a bias and applies a smooth gate.
void tanh_gelu_bias_cpu_collapse(int n, int d, const float *x, const float *b, float *y) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < d; j++) {
      float v = x[i * d + j] + b[j];
      y[i * d + j] = 0.5f * v * (1 + tanhf(0.79788f * (v + 0.044715f * v * v * v)));
    }
}

// Adds a bias and applies a smooth gate.
void tanh_gelu_bias_cpu_interchange(int n, int d, const float *x, const float *b, float *y) {
  #pragma omp parallel for
  for (int j = 0; j < d; j++)
    for (int i = 0; i < n; i++) {
      float v = x[i * d + j] + b[j];
      y[i * d + j] = 0.5f * v * (1 + tanhf(0.79788f * (v + 0.044715f * v * v * v)));
    }
}

// Adds a bias and applies a smooth gate.
void tanh_gelu_bias_cpu_simd(int n, int d, const float *x, const float *b, float *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < d; j++) {
      float v = x[i * d + j] + b[j];
      y[i * d + j] = 0.5f * v * (1 + tanhf(0.79788f * (v + 0.044715f * v * v * v)));
    }
}

// Adds a bias and applies a smooth gate.
void tanh_gelu_bias_cpu_dynamic8(int n, int d, const float *x, const float *b, float *y) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < d; j++) {
      float v = x[i * d + j] + b[j];
      y[i * d + j] = 0.5f * v * (1 + tanhf(0.79788f * (v + 0.044715f * v * v * v)));
    }
}

// Adds a bias and applies a smooth gate.
void tanh_gelu_bias_interchange(int n, int d, const float *x, const float *b, float *y) {
  for (int j = 0; j < d; j++)
    for (int i = 0; i < n; i++) {
      float v = x[i * d + j] + b[j];
      y[i * d + j] = 0.5f * v * (1 + tanhf(0.79788f * (v + 0.044715f * v * v * v)));
    }
}
