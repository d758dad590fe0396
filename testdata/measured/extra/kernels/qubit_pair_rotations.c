// Rotates the amplitudes of each of ten qubits.
// loopcast: array a[1024 * n]
void qubit_pair_rotations_serial(int n, double *a) {
  for (int q = 0; q < 10; q++)
    for (int b = 0; b < n; b++) {
      double v[1024];
      for (int i = 0; i < 1024; i++)
        v[i] = i >> q & 1 ? 0.6 * a[1024 * b + i] - 0.8 * a[1024 * b + (i ^ 1 << q)]
                          : 0.6 * a[1024 * b + i] + 0.8 * a[1024 * b + (i ^ 1 << q)];
      for (int i = 0; i < 1024; i++)
        a[1024 * b + i] = v[i];
    }
}

// Rotates the amplitudes of each of ten qubits.
// loopcast: array a[1024 * n]
void qubit_pair_rotations_cpu(int n, double *a) {
  for (int q = 0; q < 10; q++)
    for (int b = 0; b < n; b++) {
      double v[1024];
      #pragma omp parallel for
      for (int i = 0; i < 1024; i++)
        v[i] = i >> q & 1 ? 0.6 * a[1024 * b + i] - 0.8 * a[1024 * b + (i ^ 1 << q)]
                          : 0.6 * a[1024 * b + i] + 0.8 * a[1024 * b + (i ^ 1 << q)];
      #pragma omp parallel for
      for (int i = 0; i < 1024; i++)
        a[1024 * b + i] = v[i];
    }
}

// Rotates the amplitudes of each of ten qubits.
// loopcast: array a[1024 * n]
void qubit_pair_rotations_cpu_simd(int n, double *a) {
  for (int q = 0; q < 10; q++)
    for (int b = 0; b < n; b++) {
      double v[1024];
      #pragma omp parallel for simd
      for (int i = 0; i < 1024; i++)
        v[i] = i >> q & 1 ? 0.6 * a[1024 * b + i] - 0.8 * a[1024 * b + (i ^ 1 << q)]
                          : 0.6 * a[1024 * b + i] + 0.8 * a[1024 * b + (i ^ 1 << q)];
      #pragma omp parallel for simd
      for (int i = 0; i < 1024; i++)
        a[1024 * b + i] = v[i];
    }
}

// Rotates the amplitudes of each of ten qubits.
// loopcast: array a[1024 * n]
void qubit_pair_rotations_cpu_dynamic8(int n, double *a) {
  for (int q = 0; q < 10; q++)
    for (int b = 0; b < n; b++) {
      double v[1024];
      #pragma omp parallel for schedule(dynamic, 8)
      for (int i = 0; i < 1024; i++)
        v[i] = i >> q & 1 ? 0.6 * a[1024 * b + i] - 0.8 * a[1024 * b + (i ^ 1 << q)]
                          : 0.6 * a[1024 * b + i] + 0.8 * a[1024 * b + (i ^ 1 << q)];
      #pragma omp parallel for schedule(dynamic, 8)
      for (int i = 0; i < 1024; i++)
        a[1024 * b + i] = v[i];
    }
}
