// Model-written. A "want" comment stands above the directive that is at fault.
struct vector { int n; double *data; };

void rows(int n, double **a, struct vector *v, struct vector w) {
  // want map: a[0:n] holds the host's pointers
  #pragma omp target teams distribute parallel for map(tofrom: a[0:n])
  for (int i = 0; i < n; i++) a[i][0] = 1;
  // want map: v[0:1] holds the host's pointers
  #pragma omp target teams distribute parallel for map(tofrom: v[0:1])
  for (int i = 0; i < n; i++) v->data[i] = 1;
  #pragma omp target teams distribute parallel for map(to: w.n) map(tofrom: w.data[0:n])
  for (int i = 0; i < n; i++) w.data[i] = w.n;
}

void bare(int n, double *a) {
  // want map: map(a) copies only the pointer
  #pragma omp target data map(tofrom: a)
  {
    #pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) a[i] = 1;
  }
}

double lost(int n, const double *a, double *b) {
  double s = 0, t = 0;
  // want map: s is accumulated on the device -> target map(to: a[0:n]) map(tofrom: s)
  #pragma omp target map(to: a[0:n], s)
  for (int i = 0; i < n; i++) s += a[i];
  #pragma omp target map(to: a[0:n]) map(from: b[0:1])
  {
    for (int i = 0; i < n; i++) t += a[i];
    b[0] = t;
  }
  return s + t;
}

double stale_in_region(int n, double *a) {
  double s = 0;
  // want map: the host reads its old copy of a[i]
  #pragma omp target data map(tofrom: a[0:n])
  {
    #pragma omp target teams distribute parallel for map(from: a[0:n])
    for (int i = 0; i < n; i++) a[i] = i;
    for (int i = 0; i < n; i++) s += a[i];
  }
  return s;
}
