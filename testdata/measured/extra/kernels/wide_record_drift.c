typedef struct {
  double x, y, z, vx, vy, vz, mass, charge, age, spare[7];
} body;
// Moves particles stored as wide records.
void wide_record_drift_serial(int n, body *p) {
  for (int i = 0; i < n; i++) {
    p[i].x += 1e-3 * p[i].vx;
    p[i].y += 1e-3 * p[i].vy;
    p[i].z += 1e-3 * p[i].vz;
  }
}

// Moves particles stored as wide records.
void wide_record_drift_cpu(int n, body *p) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    p[i].x += 1e-3 * p[i].vx;
    p[i].y += 1e-3 * p[i].vy;
    p[i].z += 1e-3 * p[i].vz;
  }
}

// Moves particles stored as wide records.
void wide_record_drift_cpu_simd(int n, body *p) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    p[i].x += 1e-3 * p[i].vx;
    p[i].y += 1e-3 * p[i].vy;
    p[i].z += 1e-3 * p[i].vz;
  }
}

// Moves particles stored as wide records.
void wide_record_drift_cpu_dynamic64(int n, body *p) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    p[i].x += 1e-3 * p[i].vx;
    p[i].y += 1e-3 * p[i].vy;
    p[i].z += 1e-3 * p[i].vz;
  }
}

// Moves particles stored as wide records.
void wide_record_drift_simd(int n, body *p) {
  #pragma omp simd
  for (int i = 0; i < n; i++) {
    p[i].x += 1e-3 * p[i].vx;
    p[i].y += 1e-3 * p[i].vy;
    p[i].z += 1e-3 * p[i].vz;
  }
}
