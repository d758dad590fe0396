#include <math.h>

// Tabulates distances on a sphere.
void great_circle_table_serial(int n, int m, const double *lat, const double *lon, const double *lat2,
                               const double *lon2, double *d) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = sin((lat[i] - lat2[j]) / 2), b = sin((lon[i] - lon2[j]) / 2);
      d[i * m + j] = 12742 * asin(sqrt(a * a + cos(lat[i]) * cos(lat2[j]) * b * b));
    }
}

// Tabulates distances on a sphere.
void great_circle_table_cpu(int n, int m, const double *lat, const double *lon, const double *lat2,
                               const double *lon2, double *d) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = sin((lat[i] - lat2[j]) / 2), b = sin((lon[i] - lon2[j]) / 2);
      d[i * m + j] = 12742 * asin(sqrt(a * a + cos(lat[i]) * cos(lat2[j]) * b * b));
    }
}

// Tabulates distances on a sphere.
void great_circle_table_cpu_collapse(int n, int m, const double *lat, const double *lon, const double *lat2,
                               const double *lon2, double *d) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = sin((lat[i] - lat2[j]) / 2), b = sin((lon[i] - lon2[j]) / 2);
      d[i * m + j] = 12742 * asin(sqrt(a * a + cos(lat[i]) * cos(lat2[j]) * b * b));
    }
}

// Tabulates distances on a sphere.
void great_circle_table_cpu_interchange(int n, int m, const double *lat, const double *lon, const double *lat2,
                               const double *lon2, double *d) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double a = sin((lat[i] - lat2[j]) / 2), b = sin((lon[i] - lon2[j]) / 2);
      d[i * m + j] = 12742 * asin(sqrt(a * a + cos(lat[i]) * cos(lat2[j]) * b * b));
    }
}

// Tabulates distances on a sphere.
void great_circle_table_cpu_simd(int n, int m, const double *lat, const double *lon, const double *lat2,
                               const double *lon2, double *d) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    #pragma omp simd
    for (int j = 0; j < m; j++) {
      double a = sin((lat[i] - lat2[j]) / 2), b = sin((lon[i] - lon2[j]) / 2);
      d[i * m + j] = 12742 * asin(sqrt(a * a + cos(lat[i]) * cos(lat2[j]) * b * b));
    }
}

// Tabulates distances on a sphere.
void great_circle_table_cpu_dynamic8(int n, int m, const double *lat, const double *lon, const double *lat2,
                               const double *lon2, double *d) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = sin((lat[i] - lat2[j]) / 2), b = sin((lon[i] - lon2[j]) / 2);
      d[i * m + j] = 12742 * asin(sqrt(a * a + cos(lat[i]) * cos(lat2[j]) * b * b));
    }
}

// Tabulates distances on a sphere.
void great_circle_table_cpu_guided(int n, int m, const double *lat, const double *lon, const double *lat2,
                               const double *lon2, double *d) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double a = sin((lat[i] - lat2[j]) / 2), b = sin((lon[i] - lon2[j]) / 2);
      d[i * m + j] = 12742 * asin(sqrt(a * a + cos(lat[i]) * cos(lat2[j]) * b * b));
    }
}
