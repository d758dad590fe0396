// Composites a volume until each ray is opaque.
void opacity_ray_columns_serial(int n, int depth, const float *density, float *image) {
  for (int p = 0; p < n; p++) {
    float clear = 1, colour = 0;
    for (int z = 0; z < depth && clear > 0.01f; z++) {
      float a = 0.1f * density[(long)z * n + p];
      colour += clear * a * z;
      clear *= 1 - a;
    }
    image[p] = colour;
  }
}

// Composites a volume until each ray is opaque.
void opacity_ray_columns_cpu(int n, int depth, const float *density, float *image) {
  #pragma omp parallel for
  for (int p = 0; p < n; p++) {
    float clear = 1, colour = 0;
    for (int z = 0; z < depth && clear > 0.01f; z++) {
      float a = 0.1f * density[(long)z * n + p];
      colour += clear * a * z;
      clear *= 1 - a;
    }
    image[p] = colour;
  }
}

// Composites a volume until each ray is opaque.
void opacity_ray_columns_cpu_dynamic8(int n, int depth, const float *density, float *image) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int p = 0; p < n; p++) {
    float clear = 1, colour = 0;
    for (int z = 0; z < depth && clear > 0.01f; z++) {
      float a = 0.1f * density[(long)z * n + p];
      colour += clear * a * z;
      clear *= 1 - a;
    }
    image[p] = colour;
  }
}
