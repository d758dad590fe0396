static inline float corner(int x, int y) {
  unsigned h = x * 374761393u + y * 668265263u;
  h = (h ^ h >> 13) * 1274126177u;
  return (h >> 8) / 16777216.0f;
}
// Sums five octaves of lattice noise.
void hashed_value_noise_serial(int w, int h, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, f = 0.03f, a = 1;
      for (int o = 0; o < 5; o++) {
        int i = x * f, j = y * f;
        float u = x * f - i, v = y * f - j;
        s += a * ((corner(i, j) * (1 - u) + corner(i + 1, j) * u) * (1 - v) +
                  (corner(i, j + 1) * (1 - u) + corner(i + 1, j + 1) * u) * v);
        f *= 2;
        a *= 0.5f;
      }
      out[y * w + x] = s;
    }
}

// Sums five octaves of lattice noise.
void hashed_value_noise_cpu(int w, int h, float *out) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, f = 0.03f, a = 1;
      for (int o = 0; o < 5; o++) {
        int i = x * f, j = y * f;
        float u = x * f - i, v = y * f - j;
        s += a * ((corner(i, j) * (1 - u) + corner(i + 1, j) * u) * (1 - v) +
                  (corner(i, j + 1) * (1 - u) + corner(i + 1, j + 1) * u) * v);
        f *= 2;
        a *= 0.5f;
      }
      out[y * w + x] = s;
    }
}

// Sums five octaves of lattice noise.
void hashed_value_noise_cpu_collapse(int w, int h, float *out) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, f = 0.03f, a = 1;
      for (int o = 0; o < 5; o++) {
        int i = x * f, j = y * f;
        float u = x * f - i, v = y * f - j;
        s += a * ((corner(i, j) * (1 - u) + corner(i + 1, j) * u) * (1 - v) +
                  (corner(i, j + 1) * (1 - u) + corner(i + 1, j + 1) * u) * v);
        f *= 2;
        a *= 0.5f;
      }
      out[y * w + x] = s;
    }
}

// Sums five octaves of lattice noise.
void hashed_value_noise_cpu_interchange(int w, int h, float *out) {
  #pragma omp parallel for
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      float s = 0, f = 0.03f, a = 1;
      for (int o = 0; o < 5; o++) {
        int i = x * f, j = y * f;
        float u = x * f - i, v = y * f - j;
        s += a * ((corner(i, j) * (1 - u) + corner(i + 1, j) * u) * (1 - v) +
                  (corner(i, j + 1) * (1 - u) + corner(i + 1, j + 1) * u) * v);
        f *= 2;
        a *= 0.5f;
      }
      out[y * w + x] = s;
    }
}

// Sums five octaves of lattice noise.
void hashed_value_noise_cpu_dynamic64(int w, int h, float *out) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0, f = 0.03f, a = 1;
      for (int o = 0; o < 5; o++) {
        int i = x * f, j = y * f;
        float u = x * f - i, v = y * f - j;
        s += a * ((corner(i, j) * (1 - u) + corner(i + 1, j) * u) * (1 - v) +
                  (corner(i, j + 1) * (1 - u) + corner(i + 1, j + 1) * u) * v);
        f *= 2;
        a *= 0.5f;
      }
      out[y * w + x] = s;
    }
}

// Sums five octaves of lattice noise.
void hashed_value_noise_cpu_inner(int w, int h, float *out) {
  for (int y = 0; y < h; y++)
    #pragma omp parallel for
    for (int x = 0; x < w; x++) {
      float s = 0, f = 0.03f, a = 1;
      for (int o = 0; o < 5; o++) {
        int i = x * f, j = y * f;
        float u = x * f - i, v = y * f - j;
        s += a * ((corner(i, j) * (1 - u) + corner(i + 1, j) * u) * (1 - v) +
                  (corner(i, j + 1) * (1 - u) + corner(i + 1, j + 1) * u) * v);
        f *= 2;
        a *= 0.5f;
      }
      out[y * w + x] = s;
    }
}
