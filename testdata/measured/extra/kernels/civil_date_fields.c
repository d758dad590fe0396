// Splits day numbers into dates.
// loopcast: array days[n] range(0, 800000)
void civil_date_fields_serial(int n, const int *days, short *year, char *month, char *day) {
  for (int i = 0; i < n; i++) {
    int era = days[i] / 146097, d = days[i] % 146097, y = (d - d / 1460 + d / 36524 - d / 146096) / 365;
    int o = d - (365 * y + y / 4 - y / 100), p = (5 * o + 2) / 153;
    day[i] = o - (153 * p + 2) / 5 + 1;
    month[i] = p < 10 ? p + 3 : p - 9;
    year[i] = y + era * 400 + (p >= 10);
  }
}

// Splits day numbers into dates.
// loopcast: array days[n] range(0, 800000)
void civil_date_fields_cpu(int n, const int *days, short *year, char *month, char *day) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int era = days[i] / 146097, d = days[i] % 146097, y = (d - d / 1460 + d / 36524 - d / 146096) / 365;
    int o = d - (365 * y + y / 4 - y / 100), p = (5 * o + 2) / 153;
    day[i] = o - (153 * p + 2) / 5 + 1;
    month[i] = p < 10 ? p + 3 : p - 9;
    year[i] = y + era * 400 + (p >= 10);
  }
}

// Splits day numbers into dates.
// loopcast: array days[n] range(0, 800000)
void civil_date_fields_cpu_simd(int n, const int *days, short *year, char *month, char *day) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    int era = days[i] / 146097, d = days[i] % 146097, y = (d - d / 1460 + d / 36524 - d / 146096) / 365;
    int o = d - (365 * y + y / 4 - y / 100), p = (5 * o + 2) / 153;
    day[i] = o - (153 * p + 2) / 5 + 1;
    month[i] = p < 10 ? p + 3 : p - 9;
    year[i] = y + era * 400 + (p >= 10);
  }
}

// Splits day numbers into dates.
// loopcast: array days[n] range(0, 800000)
void civil_date_fields_cpu_dynamic1(int n, const int *days, short *year, char *month, char *day) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    int era = days[i] / 146097, d = days[i] % 146097, y = (d - d / 1460 + d / 36524 - d / 146096) / 365;
    int o = d - (365 * y + y / 4 - y / 100), p = (5 * o + 2) / 153;
    day[i] = o - (153 * p + 2) / 5 + 1;
    month[i] = p < 10 ? p + 3 : p - 9;
    year[i] = y + era * 400 + (p >= 10);
  }
}
