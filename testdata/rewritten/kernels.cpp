// Twenty kernels of measured/train, drawn at random from the short ones, and model-written again in C++.
// The comment above each says which of its sizes stand for the C form's.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

template <class T> class Matrix {
public:
  Matrix(int rows, int columns) : rows_(rows), columns_(columns), cells_(rows * columns) {}
  int rows() const { return rows_; }
  int columns() const { return columns_; }
  T &operator()(int i, int j) { return cells_[i * columns_ + j]; }
  const T &operator()(int i, int j) const { return cells_[i * columns_ + j]; }

private:
  int rows_, columns_;
  std::vector<T> cells_;
};

template <class T> struct Volume {
  long nz, ny, nx;
  std::unique_ptr<T[]> cells;
  T &operator()(long k, long j, long i) const { return cells[(k * ny + j) * nx + i]; }
};

struct SplitComplex {
  std::vector<float> re, im;
};

void conjugate_tile_transpose(int n, int m, const SplitComplex &a, SplitComplex &b) {
  constexpr int tile = 8;
  for (int ii = 0; ii < n; ii += tile)
    for (int jj = 0; jj < m; jj += tile)
      for (int i = ii; i < std::min(n, ii + tile); i++)
        for (int j = jj; j < std::min(m, jj + tile); j++) {
          b.re[j * n + i] = a.re[i * m + j];
          b.im[j * n + i] = -a.im[i * m + j];
        }
}

// wave.size=n
void sine_tone_fill(float step, std::vector<float> &wave) {
  for (std::size_t i = 0; i < wave.size(); i++) wave[i] = std::sin(step * (i + 1));
}

// a.nz=count a.ny=d a.nx=d b.nz=pool b.ny=d b.nx=d c.ny=d c.nx=d
void batch_gemm_shared(const Volume<double> &a, const Volume<double> &b, const std::vector<int> &pick, Volume<double> &c) {
  for (int e = 0; e < a.nz; e++)
    for (int i = 0; i < c.ny; i++)
      for (int j = 0; j < c.nx; j++) {
        double s = 0;
        for (int k = 0; k < a.nx; k++) s += a(e, i, k) * b(pick[e], k, j);
        c(e, i, j) = s;
      }
}

template <class T> T sum(T a, T b, T c, T d) { return a + b + c + d; }

// y.size=n
void four_stream_add(const std::vector<double> &a, const std::vector<double> &b, const std::vector<double> &c, const std::vector<double> &d,
                     std::vector<double> &y) {
  for (auto i = 0u; i < y.size(); i++) y[i] = sum(a[i], b[i], c[i], d[i]) + 0.5;
}

template <class T> constexpr T square(T x) { return x * x; }

// a.nz=nb a.ny=n a.nx=n b.ny=n b.nx=n
double commutator_frobenius_batch(const Volume<double> &a, const Volume<double> &b) {
  double total = 0;
  for (long q = 0; q < a.nz; q++)
    for (long i = 0; i < a.ny; i++)
      for (long j = 0; j < a.nx; j++) {
        double s = 0;
        for (long k = 0; k < a.nx; k++) s += a(q, i, k) * b(q, k, j) - b(q, i, k) * a(q, k, j);
        total += square(s);
      }
  return total;
}

// src.rows_=h src.columns_=w dst.rows_=w dst.columns_=h
void quarter_turn_image(const Matrix<unsigned> &src, Matrix<unsigned> &dst) {
  for (int y = 0; y < src.rows(); y++)
    for (int x = 0; x < src.columns(); x++) dst(x, src.rows() - 1 - y) = src(y, x);
}

// a.size=n
void perceptual_curve_decode(const std::vector<std::uint16_t> &a, std::vector<double> &o) {
  std::transform(a.begin(), a.end(), o.begin(), [](std::uint16_t code) {
    auto p = std::pow(code / 1023.0, 1 / 78.84375);
    return 1e4 * std::pow(std::fmax(p - 0.8359375, 0.0) / (18.8515625 - 18.6875 * p), 6.2774);
  });
}

// u.rows_=n u.columns_=m y.columns_=m
void predictable_branch_grid(double cut, const Matrix<double> &u, Matrix<double> &y) {
  for (int i = 0; i < u.rows(); i++)
    for (int j = 0; j < u.columns(); j++) {
      const auto v = u(i, j);
      if (v > cut)
        y(i, j) = std::sqrt(v + 2.0);
      else
        y(i, j) = 3.0 / (v + 1.0);
    }
}

// x.nz=nz x.ny=ny x.nx=nx y.ny=ny y.nx=nx
void tiny_inner_brick(const Volume<double> &x, const std::vector<double> &w, Volume<double> &y) {
  for (int k = 0; k < x.nz; k++)
    for (int j = 0; j < x.ny; j++)
      for (int i = 0; i < x.nx; i++) {
        double &cell = y(k, j, i);
        cell = 0.5 * (cell + w[j] * x(k, j, i));
      }
}

template <class T> struct Mish {
  static T slope(T x) {
    T e = std::exp(x), t = std::tanh(std::log1p(e));
    return t + x * (1 - t * t) * e / (1 + e);
  }
};

// x.size=n
void mish_backward_pass(const std::vector<float> &x, const std::vector<float> &g, std::vector<float> &d) {
  for (std::size_t i = 0; i < x.size(); i++) d[i] = g[i] * Mish<float>::slope(x[i]);
}

// y.rows_=n y.columns_=m
void erf_offsets_float(const std::vector<float> &centre, const std::vector<float> &edge, Matrix<float> &y) {
  for (int i = 0; i < y.rows(); i++)
    for (int j = 0; j < y.columns(); j++) y(i, j) = std::erf(edge[j] - centre[i]);
}

// v.nz=nz v.ny=ny v.nx=nx edge.ny=ny edge.nx=nx
void cbrt_volume_double(const Volume<double> &v, Volume<double> &edge) {
  for (int k = 0; k < v.nz; k++)
    for (int j = 0; j < v.ny; j++)
      for (int i = 0; i < v.nx; i++) edge(k, j, i) = std::cbrt(v(k, j, i));
}

void quadratic_block_interleave(long b, long n, const std::vector<std::int8_t> &x, const std::vector<int> &s, std::vector<std::int8_t> &o) {
  auto source = [n](long i) { return (263 * i + 480 * i * i) % n; };
  for (long k = 0; k < b; k++)
    for (long i = 0; i < n; i++) {
      int v = x[k * n + source(i)];
      o[k * n + i] = static_cast<std::int8_t>(s[i] ? -v : v);
    }
}

class Totals {
public:
  void add(int slot, double x) { sums[slot] += x; }
  std::vector<double> sums;
};

// x.size=n acc.sums.size=slots
void atomic_few_slots(const std::vector<int> &at, const std::vector<double> &x, Totals &acc) {
  for (std::size_t i = 0; i < x.size(); i++) acc.add(at[i], x[i]);
}

struct Voice {
  float decay, pitch, depth, rate;
  float at(float t) const { return std::exp(-t * decay) * std::sin(40 * t * pitch + depth * std::sin(70 * t * rate)); }
};

// voices.size=v
void modulated_voice_synth(int n, const std::vector<Voice> &voices, std::vector<float> &o) {
  for (int i = 0; i < n; i++) {
    float t = static_cast<float>(i) / n, s = 0;
    for (const auto &voice : voices) s += voice.at(t);
    o[i] = s;
  }
}

template <class T> struct PackedLower {
  std::vector<T> cells;
  T operator()(long r, long c) const { return cells[r * (r + 1) / 2 + c]; }
};

void packed_spmv_lower(int n, const PackedLower<double> &a, const std::vector<double> &x, std::vector<double> &y) {
  for (int i = 0; i < n; ++i) {
    double total = 0.0;
    for (int j = 0; j <= i; ++j) total += a(i, j) * x[j];
    for (int j = i + 1; j < n; ++j) total += a(j, i) * x[j];
    y[i] = total;
  }
}

// succ.size=nv start.size=walkers
void successor_list_hops(int hops, const std::vector<int> &succ, const std::vector<int> &start, std::vector<int> &end) {
  for (std::size_t w = 0; w < start.size(); w++) {
    auto v = start[w];
    for (int h = 0; h < hops; h++) v = succ[v];
    end[w] = v;
  }
}

// t.size=count
float absmax_tensor_quantise(const std::vector<float> &t, std::vector<signed char> &q) {
  float peak = 1e-8f;
  for (float x : t) peak = std::fmax(peak, std::abs(x));
  const float step = peak / 127.0f;
  std::transform(t.begin(), t.end(), q.begin(), [=](float x) { return static_cast<signed char>(std::round(x / step)); });
  return peak;
}

// x.nz=n x.ny=m x.nx=p u.rows_=r u.columns_=m y.ny=r y.nx=p
void tucker_middle_mode(const Volume<float> &x, const Matrix<float> &u, Volume<float> &y) {
  for (long i = 0; i < x.nz; i++)
    for (long q = 0; q < u.rows(); q++)
      for (long k = 0; k < x.nx; k++) {
        float s = 0.0f;
        for (long j = 0; j < x.ny; j++) s += u(q, j) * x(i, j, k);
        y(i, q, k) = s;
      }
}

namespace images {
template <class T> T pixel(const std::vector<T> &image, int full, int channel, int y, int x) { return image[(channel * full + y) * full + x]; }
}

void patch_column_unroll(int ch, int side, int ks, int full, const std::vector<float> &im, std::vector<float> &col) {
  for (int r = 0; r < ch * ks * ks; ++r)
    for (int y = 0; y < side; ++y)
      for (int x = 0; x < side; ++x) col[(r * side + y) * side + x] = images::pixel(im, full, r / (ks * ks), y + r / ks % ks, x + r % ks);
}
