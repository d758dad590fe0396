// Model-written. A "want" comment stands above the directive that is at fault.
#include <stdlib.h>

void stale_on_device(int n, double *a, double *b) {
  // want map: the device reads its old copy of a[i]
  #pragma omp target enter data map(to: a[0:n])
  for (int i = 0; i < n; i++) a[i] = i;
  #pragma omp target teams distribute parallel for map(to: a[0:n]) map(from: b[0:n])
  for (int i = 0; i < n; i++) b[i] = a[i];
  #pragma omp target exit data map(release: a[0:n])
}

void updated(int n, int steps, double *a, double *b) {
  #pragma omp target enter data map(alloc: a[0:n])
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) a[i] = t;
    #pragma omp target update to(a[0:n])
    #pragma omp target teams distribute parallel for map(from: b[0:n])
    for (int i = 0; i < n; i++) b[i] = a[i];
  }
  for (int i = 0; i < n; i++) a[i] = 0;
  #pragma omp target teams distribute parallel for map(always, to: a[0:n]) map(from: b[0:n])
  for (int i = 0; i < n; i++) b[i] = a[i];
  #pragma omp target exit data map(delete: a[0:n])
}

void dropped(int n, double *out) {
  #pragma omp target enter data map(to: out[0:n])
  #pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) out[i] *= 2;
  // want map: drops it without copying it back -> target exit data map(from: out[0:n])
  #pragma omp target exit data map(release: out[0:n])
}

void scratch(int n, double *work, double *out) {
  #pragma omp target enter data map(alloc: work[0:n])
  #pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) work[i] = i;
  #pragma omp target teams distribute parallel for map(from: out[0:n])
  for (int i = 0; i < n; i++) out[i] = work[i];
  #pragma omp target exit data map(delete: work[0:n])
}

void never_copied(int n, double *out) {
  double *a = malloc(n * sizeof *a);
  for (int i = 0; i < n; i++) a[i] = i;
  // want map: nothing has copied or set it there
  #pragma omp target enter data map(alloc: a[0:n])
  #pragma omp target teams distribute parallel for map(from: out[0:n])
  for (int i = 0; i < n; i++) out[i] = a[i];
}

static void fetch(int n, double *a) {
  #pragma omp target update from(a[0:n])
}

double fetched(int n, double *a) {
  #pragma omp target enter data map(to: a[0:n])
  #pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) a[i] += 1;
  fetch(n, a);
  #pragma omp target exit data map(delete: a[0:n])
  return a[0];
}
