// Hashes fixed-length records.
void fnv_record_hashes_serial(int n, int len, const unsigned char *text, unsigned long *hash) {
  for (int r = 0; r < n; r++) {
    unsigned long h = 1469598103934665603ul;
    for (int k = 0; k < len; k++)
      h = (h ^ text[(long)r * len + k]) * 1099511628211ul;
    hash[r] = h;
  }
}

// Hashes fixed-length records.
void fnv_record_hashes_cpu(int n, int len, const unsigned char *text, unsigned long *hash) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    unsigned long h = 1469598103934665603ul;
    for (int k = 0; k < len; k++)
      h = (h ^ text[(long)r * len + k]) * 1099511628211ul;
    hash[r] = h;
  }
}

// Hashes fixed-length records.
void fnv_record_hashes_cpu_dynamic64(int n, int len, const unsigned char *text, unsigned long *hash) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int r = 0; r < n; r++) {
    unsigned long h = 1469598103934665603ul;
    for (int k = 0; k < len; k++)
      h = (h ^ text[(long)r * len + k]) * 1099511628211ul;
    hash[r] = h;
  }
}
