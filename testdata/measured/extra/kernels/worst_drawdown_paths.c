// Finds each path's deepest fall.
void worst_drawdown_paths_serial(int n, int days, const double *price, double *worst) {
  for (int p = 0; p < n; p++) {
    double peak = 0, w = 0;
    for (int t = 0; t < days; t++) {
      if (price[p * days + t] > peak)
        peak = price[p * days + t];
      else if (1 - price[p * days + t] / peak > w)
        w = 1 - price[p * days + t] / peak;
    }
    worst[p] = w;
  }
}

// Finds each path's deepest fall.
void worst_drawdown_paths_cpu(int n, int days, const double *price, double *worst) {
  #pragma omp parallel for
  for (int p = 0; p < n; p++) {
    double peak = 0, w = 0;
    for (int t = 0; t < days; t++) {
      if (price[p * days + t] > peak)
        peak = price[p * days + t];
      else if (1 - price[p * days + t] / peak > w)
        w = 1 - price[p * days + t] / peak;
    }
    worst[p] = w;
  }
}

// Finds each path's deepest fall.
void worst_drawdown_paths_cpu_dynamic1(int n, int days, const double *price, double *worst) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int p = 0; p < n; p++) {
    double peak = 0, w = 0;
    for (int t = 0; t < days; t++) {
      if (price[p * days + t] > peak)
        peak = price[p * days + t];
      else if (1 - price[p * days + t] / peak > w)
        w = 1 - price[p * days + t] / peak;
    }
    worst[p] = w;
  }
}
