// Finds the median of rows of 15 by selection.
void selection_row_medians_serial(int n, const float *x, float *median) {
  for (int r = 0; r < n; r++) {
    float v[15];
    for (int i = 0; i < 15; i++)
      v[i] = x[15 * r + i];
    for (int i = 0; i <= 7; i++) {
      int least = i;
      for (int j = i + 1; j < 15; j++)
        if (v[j] < v[least])
          least = j;
      float t = v[i];
      v[i] = v[least];
      v[least] = t;
    }
    median[r] = v[7];
  }
}

// Finds the median of rows of 15 by selection.
void selection_row_medians_cpu(int n, const float *x, float *median) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    float v[15];
    for (int i = 0; i < 15; i++)
      v[i] = x[15 * r + i];
    for (int i = 0; i <= 7; i++) {
      int least = i;
      for (int j = i + 1; j < 15; j++)
        if (v[j] < v[least])
          least = j;
      float t = v[i];
      v[i] = v[least];
      v[least] = t;
    }
    median[r] = v[7];
  }
}

// Finds the median of rows of 15 by selection.
void selection_row_medians_cpu_simd(int n, const float *x, float *median) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    float v[15];
    #pragma omp simd
    for (int i = 0; i < 15; i++)
      v[i] = x[15 * r + i];
    for (int i = 0; i <= 7; i++) {
      int least = i;
      for (int j = i + 1; j < 15; j++)
        if (v[j] < v[least])
          least = j;
      float t = v[i];
      v[i] = v[least];
      v[least] = t;
    }
    median[r] = v[7];
  }
}

// Finds the median of rows of 15 by selection.
void selection_row_medians_cpu_dynamic8(int n, const float *x, float *median) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int r = 0; r < n; r++) {
    float v[15];
    for (int i = 0; i < 15; i++)
      v[i] = x[15 * r + i];
    for (int i = 0; i <= 7; i++) {
      int least = i;
      for (int j = i + 1; j < 15; j++)
        if (v[j] < v[least])
          least = j;
      float t = v[i];
      v[i] = v[least];
      v[least] = t;
    }
    median[r] = v[7];
  }
}

// Finds the median of rows of 15 by selection.
void selection_row_medians_cpu_guided(int n, const float *x, float *median) {
  #pragma omp parallel for schedule(guided)
  for (int r = 0; r < n; r++) {
    float v[15];
    for (int i = 0; i < 15; i++)
      v[i] = x[15 * r + i];
    for (int i = 0; i <= 7; i++) {
      int least = i;
      for (int j = i + 1; j < 15; j++)
        if (v[j] < v[least])
          least = j;
      float t = v[i];
      v[i] = v[least];
      v[least] = t;
    }
    median[r] = v[7];
  }
}
