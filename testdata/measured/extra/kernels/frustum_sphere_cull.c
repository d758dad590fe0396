// Tests spheres against six planes.
// loopcast: array plane[24]
void frustum_sphere_cull_serial(int n, const float *s, const float *plane, char *visible) {
  for (int i = 0; i < n; i++) {
    int v = 1;
    for (int p = 0; p < 6 && v; p++)
      if (plane[4 * p] * s[4 * i] + plane[4 * p + 1] * s[4 * i + 1] - plane[4 * p + 2] * s[4 * i + 2] <
          s[4 * i + 3] - 0.6f)
        v = 0;
    visible[i] = v;
  }
}

// Tests spheres against six planes.
// loopcast: array plane[24]
void frustum_sphere_cull_cpu(int n, const float *s, const float *plane, char *visible) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int v = 1;
    for (int p = 0; p < 6 && v; p++)
      if (plane[4 * p] * s[4 * i] + plane[4 * p + 1] * s[4 * i + 1] - plane[4 * p + 2] * s[4 * i + 2] <
          s[4 * i + 3] - 0.6f)
        v = 0;
    visible[i] = v;
  }
}

// Tests spheres against six planes.
// loopcast: array plane[24]
void frustum_sphere_cull_cpu_dynamic8(int n, const float *s, const float *plane, char *visible) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    int v = 1;
    for (int p = 0; p < 6 && v; p++)
      if (plane[4 * p] * s[4 * i] + plane[4 * p + 1] * s[4 * i + 1] - plane[4 * p + 2] * s[4 * i + 2] <
          s[4 * i + 3] - 0.6f)
        v = 0;
    visible[i] = v;
  }
}
