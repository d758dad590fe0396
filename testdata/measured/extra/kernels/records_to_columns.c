typedef struct {
  int id;
  float price;
  double when;
  short kind;
} record;
// Splits records into columns.
void records_to_columns_serial(int n, const record *r, int *id, float *price, double *when) {
  for (int i = 0; i < n; i++) {
    id[i] = r[i].id;
    price[i] = r[i].price;
    when[i] = r[i].when;
  }
}

// Splits records into columns.
void records_to_columns_cpu(int n, const record *r, int *id, float *price, double *when) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    id[i] = r[i].id;
    price[i] = r[i].price;
    when[i] = r[i].when;
  }
}

// Splits records into columns.
void records_to_columns_cpu_simd(int n, const record *r, int *id, float *price, double *when) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    id[i] = r[i].id;
    price[i] = r[i].price;
    when[i] = r[i].when;
  }
}

// Splits records into columns.
void records_to_columns_cpu_dynamic1(int n, const record *r, int *id, float *price, double *when) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    id[i] = r[i].id;
    price[i] = r[i].price;
    when[i] = r[i].when;
  }
}
