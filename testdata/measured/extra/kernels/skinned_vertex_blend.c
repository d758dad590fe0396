// Blends each vertex by four bones.
// loopcast: array bone[4 * n] index(100), pose[1200]
void skinned_vertex_blend_serial(int n, const float *in, const int *bone, const float *weight, const float *pose,
                                 float *out) {
  for (int i = 0; i < n; i++)
    for (int r = 0; r < 3; r++) {
      float s = 0;
      for (int k = 0; k < 4; k++) {
        const float *p = pose + 12 * bone[4 * i + k] + 4 * r;
        s += weight[4 * i + k] * (p[0] * in[3 * i] + p[1] * in[3 * i + 1] + p[2] * in[3 * i + 2] + p[3]);
      }
      out[3 * i + r] = s;
    }
}

// Blends each vertex by four bones.
// loopcast: array bone[4 * n] index(100), pose[1200]
void skinned_vertex_blend_cpu(int n, const float *in, const int *bone, const float *weight, const float *pose,
                                 float *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int r = 0; r < 3; r++) {
      float s = 0;
      for (int k = 0; k < 4; k++) {
        const float *p = pose + 12 * bone[4 * i + k] + 4 * r;
        s += weight[4 * i + k] * (p[0] * in[3 * i] + p[1] * in[3 * i + 1] + p[2] * in[3 * i + 2] + p[3]);
      }
      out[3 * i + r] = s;
    }
}

// Blends each vertex by four bones.
// loopcast: array bone[4 * n] index(100), pose[1200]
void skinned_vertex_blend_cpu_collapse(int n, const float *in, const int *bone, const float *weight, const float *pose,
                                 float *out) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int r = 0; r < 3; r++) {
      float s = 0;
      for (int k = 0; k < 4; k++) {
        const float *p = pose + 12 * bone[4 * i + k] + 4 * r;
        s += weight[4 * i + k] * (p[0] * in[3 * i] + p[1] * in[3 * i + 1] + p[2] * in[3 * i + 2] + p[3]);
      }
      out[3 * i + r] = s;
    }
}

// Blends each vertex by four bones.
// loopcast: array bone[4 * n] index(100), pose[1200]
void skinned_vertex_blend_cpu_interchange(int n, const float *in, const int *bone, const float *weight, const float *pose,
                                 float *out) {
  #pragma omp parallel for
  for (int r = 0; r < 3; r++)
    for (int i = 0; i < n; i++) {
      float s = 0;
      for (int k = 0; k < 4; k++) {
        const float *p = pose + 12 * bone[4 * i + k] + 4 * r;
        s += weight[4 * i + k] * (p[0] * in[3 * i] + p[1] * in[3 * i + 1] + p[2] * in[3 * i + 2] + p[3]);
      }
      out[3 * i + r] = s;
    }
}

// Blends each vertex by four bones.
// loopcast: array bone[4 * n] index(100), pose[1200]
void skinned_vertex_blend_cpu_simd(int n, const float *in, const int *bone, const float *weight, const float *pose,
                                 float *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int r = 0; r < 3; r++) {
      float s = 0;
      #pragma omp simd reduction(+:s)
      for (int k = 0; k < 4; k++) {
        const float *p = pose + 12 * bone[4 * i + k] + 4 * r;
        s += weight[4 * i + k] * (p[0] * in[3 * i] + p[1] * in[3 * i + 1] + p[2] * in[3 * i + 2] + p[3]);
      }
      out[3 * i + r] = s;
    }
}

// Blends each vertex by four bones.
// loopcast: array bone[4 * n] index(100), pose[1200]
void skinned_vertex_blend_cpu_dynamic1(int n, const float *in, const int *bone, const float *weight, const float *pose,
                                 float *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++)
    for (int r = 0; r < 3; r++) {
      float s = 0;
      for (int k = 0; k < 4; k++) {
        const float *p = pose + 12 * bone[4 * i + k] + 4 * r;
        s += weight[4 * i + k] * (p[0] * in[3 * i] + p[1] * in[3 * i + 1] + p[2] * in[3 * i + 2] + p[3]);
      }
      out[3 * i + r] = s;
    }
}

// Blends each vertex by four bones.
// loopcast: array bone[4 * n] index(100), pose[1200]
void skinned_vertex_blend_cpu_guided(int n, const float *in, const int *bone, const float *weight, const float *pose,
                                 float *out) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++)
    for (int r = 0; r < 3; r++) {
      float s = 0;
      for (int k = 0; k < 4; k++) {
        const float *p = pose + 12 * bone[4 * i + k] + 4 * r;
        s += weight[4 * i + k] * (p[0] * in[3 * i] + p[1] * in[3 * i + 1] + p[2] * in[3 * i + 2] + p[3]);
      }
      out[3 * i + r] = s;
    }
}
