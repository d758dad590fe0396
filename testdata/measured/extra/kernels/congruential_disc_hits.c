// Counts random points in a disc.
long congruential_disc_hits_serial(int streams, int n) {
  long hits = 0;
  for (int s = 0; s < streams; s++) {
    unsigned r = s * 7919 + 1;
    for (int i = 0; i < n; i++) {
      r = r * 1664525 + 1013904223;
      double x = r / 4294967296.0;
      r = r * 1664525 + 1013904223;
      double y = r / 4294967296.0;
      if (x * x + y * y < 1)
        hits++;
    }
  }
  return hits;
}

// Counts random points in a disc.
long congruential_disc_hits_cpu(int streams, int n) {
  long hits = 0;
  #pragma omp parallel for reduction(+:hits)
  for (int s = 0; s < streams; s++) {
    unsigned r = s * 7919 + 1;
    for (int i = 0; i < n; i++) {
      r = r * 1664525 + 1013904223;
      double x = r / 4294967296.0;
      r = r * 1664525 + 1013904223;
      double y = r / 4294967296.0;
      if (x * x + y * y < 1)
        hits++;
    }
  }
  return hits;
}

// Counts random points in a disc.
long congruential_disc_hits_cpu_dynamic64(int streams, int n) {
  long hits = 0;
  #pragma omp parallel for schedule(dynamic, 64) reduction(+:hits)
  for (int s = 0; s < streams; s++) {
    unsigned r = s * 7919 + 1;
    for (int i = 0; i < n; i++) {
      r = r * 1664525 + 1013904223;
      double x = r / 4294967296.0;
      r = r * 1664525 + 1013904223;
      double y = r / 4294967296.0;
      if (x * x + y * y < 1)
        hits++;
    }
  }
  return hits;
}
