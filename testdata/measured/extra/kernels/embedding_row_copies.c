#include <string.h>

// Copies each token's row of a table.
// loopcast: array id[n] index(n), table[n * d], out[n * d]
void embedding_row_copies_serial(int n, int d, const int *id, const float *table, float *out) {
  for (int i = 0; i < n; i++)
    memcpy(out + (long)i * d, table + (long)id[i] * d, d * sizeof(float));
}

// Copies each token's row of a table.
// loopcast: array id[n] index(n), table[n * d], out[n * d]
void embedding_row_copies_cpu(int n, int d, const int *id, const float *table, float *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    memcpy(out + (long)i * d, table + (long)id[i] * d, d * sizeof(float));
}

// Copies each token's row of a table.
// loopcast: array id[n] index(n), table[n * d], out[n * d]
void embedding_row_copies_cpu_dynamic8(int n, int d, const int *id, const float *table, float *out) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    memcpy(out + (long)i * d, table + (long)id[i] * d, d * sizeof(float));
}
