// Bins pairs on a grid.
// loopcast: array grid[16384]
void joint_value_grid_serial(int n, const float *x, const float *y, unsigned *grid) {
  for (int i = 0; i < n; i++)
    grid[(int)((x[i] - 0.5f) * 127) * 128 + (int)((y[i] - 0.5f) * 127)]++;
}

// Bins pairs on a grid.
// loopcast: array grid[16384]
void joint_value_grid_cpu(int n, const float *x, const float *y, unsigned *grid) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp atomic
    grid[(int)((x[i] - 0.5f) * 127) * 128 + (int)((y[i] - 0.5f) * 127)]++;
}

// Bins pairs on a grid.
// loopcast: array grid[16384]
void joint_value_grid_cpu_dynamic8(int n, const float *x, const float *y, unsigned *grid) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    #pragma omp atomic
    grid[(int)((x[i] - 0.5f) * 127) * 128 + (int)((y[i] - 0.5f) * 127)]++;
}
