// Multiplies numbers of eight limbs.
void wide_limb_products_serial(int n, const unsigned *a, const unsigned *b, unsigned *c) {
  for (int r = 0; r < n; r++) {
    unsigned t[16];
    for (int i = 0; i < 16; i++)
      t[i] = 0;
    for (int i = 0; i < 8; i++) {
      unsigned long carry = 0;
      for (int j = 0; j < 8; j++) {
        carry += (unsigned long)a[r * 8 + i] * b[r * 8 + j] + t[i + j];
        t[i + j] = carry;
        carry >>= 32;
      }
      t[i + 8] = carry;
    }
    for (int i = 0; i < 16; i++)
      c[r * 16 + i] = t[i];
  }
}

// Multiplies numbers of eight limbs.
void wide_limb_products_cpu(int n, const unsigned *a, const unsigned *b, unsigned *c) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    unsigned t[16];
    for (int i = 0; i < 16; i++)
      t[i] = 0;
    for (int i = 0; i < 8; i++) {
      unsigned long carry = 0;
      for (int j = 0; j < 8; j++) {
        carry += (unsigned long)a[r * 8 + i] * b[r * 8 + j] + t[i + j];
        t[i + j] = carry;
        carry >>= 32;
      }
      t[i + 8] = carry;
    }
    for (int i = 0; i < 16; i++)
      c[r * 16 + i] = t[i];
  }
}

// Multiplies numbers of eight limbs.
void wide_limb_products_cpu_simd(int n, const unsigned *a, const unsigned *b, unsigned *c) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    unsigned t[16];
    #pragma omp simd
    for (int i = 0; i < 16; i++)
      t[i] = 0;
    for (int i = 0; i < 8; i++) {
      unsigned long carry = 0;
      for (int j = 0; j < 8; j++) {
        carry += (unsigned long)a[r * 8 + i] * b[r * 8 + j] + t[i + j];
        t[i + j] = carry;
        carry >>= 32;
      }
      t[i + 8] = carry;
    }
    #pragma omp simd
    for (int i = 0; i < 16; i++)
      c[r * 16 + i] = t[i];
  }
}

// Multiplies numbers of eight limbs.
void wide_limb_products_cpu_dynamic8(int n, const unsigned *a, const unsigned *b, unsigned *c) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int r = 0; r < n; r++) {
    unsigned t[16];
    for (int i = 0; i < 16; i++)
      t[i] = 0;
    for (int i = 0; i < 8; i++) {
      unsigned long carry = 0;
      for (int j = 0; j < 8; j++) {
        carry += (unsigned long)a[r * 8 + i] * b[r * 8 + j] + t[i + j];
        t[i + j] = carry;
        carry >>= 32;
      }
      t[i + 8] = carry;
    }
    for (int i = 0; i < 16; i++)
      c[r * 16 + i] = t[i];
  }
}
