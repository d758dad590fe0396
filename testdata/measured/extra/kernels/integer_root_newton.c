// Takes integer square roots.
// loopcast: array in[n] range(1, 1000000000)
void integer_root_newton_serial(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++) {
    unsigned x = in[i], y = (x + 1) / 2;
    while (y < x) {
      x = y;
      y = (x + in[i] / x) / 2;
    }
    out[i] = x;
  }
}

// Takes integer square roots.
// loopcast: array in[n] range(1, 1000000000)
void integer_root_newton_cpu(int n, const unsigned *in, unsigned *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned x = in[i], y = (x + 1) / 2;
    while (y < x) {
      x = y;
      y = (x + in[i] / x) / 2;
    }
    out[i] = x;
  }
}

// Takes integer square roots.
// loopcast: array in[n] range(1, 1000000000)
void integer_root_newton_cpu_dynamic1(int n, const unsigned *in, unsigned *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    unsigned x = in[i], y = (x + 1) / 2;
    while (y < x) {
      x = y;
      y = (x + in[i] / x) / 2;
    }
    out[i] = x;
  }
}
