// Counts the steps before each point escapes.
void quadratic_escape_map_serial(int w, int h, int *count) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float re = 3.0f * x / w - 1.5f, im = 2.0f * y / h - 1;
      int k = 0;
      while (k < 200 && re * re + im * im < 4) {
        float t = re * re - im * im - 0.8f;
        im = 2 * re * im + 0.156f;
        re = t;
        k++;
      }
      count[y * w + x] = k;
    }
}

// Counts the steps before each point escapes.
void quadratic_escape_map_cpu(int w, int h, int *count) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float re = 3.0f * x / w - 1.5f, im = 2.0f * y / h - 1;
      int k = 0;
      while (k < 200 && re * re + im * im < 4) {
        float t = re * re - im * im - 0.8f;
        im = 2 * re * im + 0.156f;
        re = t;
        k++;
      }
      count[y * w + x] = k;
    }
}

// Counts the steps before each point escapes.
void quadratic_escape_map_cpu_collapse(int w, int h, int *count) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float re = 3.0f * x / w - 1.5f, im = 2.0f * y / h - 1;
      int k = 0;
      while (k < 200 && re * re + im * im < 4) {
        float t = re * re - im * im - 0.8f;
        im = 2 * re * im + 0.156f;
        re = t;
        k++;
      }
      count[y * w + x] = k;
    }
}

// Counts the steps before each point escapes.
void quadratic_escape_map_cpu_interchange(int w, int h, int *count) {
  #pragma omp parallel for
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      float re = 3.0f * x / w - 1.5f, im = 2.0f * y / h - 1;
      int k = 0;
      while (k < 200 && re * re + im * im < 4) {
        float t = re * re - im * im - 0.8f;
        im = 2 * re * im + 0.156f;
        re = t;
        k++;
      }
      count[y * w + x] = k;
    }
}

// Counts the steps before each point escapes.
void quadratic_escape_map_cpu_dynamic8(int w, int h, int *count) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float re = 3.0f * x / w - 1.5f, im = 2.0f * y / h - 1;
      int k = 0;
      while (k < 200 && re * re + im * im < 4) {
        float t = re * re - im * im - 0.8f;
        im = 2 * re * im + 0.156f;
        re = t;
        k++;
      }
      count[y * w + x] = k;
    }
}
