// What loopcast knows of the C++ library, in the C++ that it reads. Whatever is not here is an unknown call.
// A member _x is one that the library gives as x(). One that is __restrict owns its block.
// __index takes any integer as it is, and __iterator<T> is a pointer that a patch cannot write.
namespace std {

template <class T> T &&move(T &x) { return static_cast<T &&>(x); }
template <class T> T &&move(T &&x) { return static_cast<T &&>(x); }
template <class T> T &&forward(T &x) { return static_cast<T &&>(x); }
template <class T> void swap(T &a, T &b) {
  T kept(move(a));
  a = move(b);
  b = move(kept);
}

template <class A, class B> struct pair {
  typedef A first_type;
  typedef B second_type;
  A first;
  B second;
  pair() : first(), second() {}
  pair(const A &a, const B &b) : first(a), second(b) {}
  template <class C, class D> pair(const pair<C, D> &other) : first(other.first), second(other.second) {}
};
template <class A, class B> pair<A, B> make_pair(A a, B b) { return pair<A, B>(a, b); }

template <class T> struct initializer_list {
  const T *_begin;
  size_t _size;
  size_t size() const { return _size; }
  const T *begin() const { return _begin; }
  const T *end() const { return _begin + _size; }
};

template <class T> constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }
template <class T> constexpr const T &clamp(const T &x, const T &least, const T &most) { return x < least ? least : most < x ? most : x; }

template <class I, class T> void fill(I at, I end, const T &value) { for (; at != end; ++at) *at = value; }
template <class I, class N, class T> I fill_n(I at, N n, const T &value) {
  for (N i = 0; i < n; ++i) at[i] = value;
  return at + n;
}
template <class I, class T> void iota(I at, I end, T value) { for (; at != end; ++at, ++value) *at = value; }
template <class I, class O> O copy(I at, I end, O to) {
  for (; at != end; ++at, ++to) *to = *at;
  return to;
}
template <class I, class N, class O> O copy_n(I at, N n, O to) {
  for (N i = 0; i < n; ++i) to[i] = at[i];
  return to + n;
}
template <class I, class F> F for_each(I at, I end, F f) {
  for (; at != end; ++at) f(*at);
  return f;
}
template <class I, class O, class F> O transform(I at, I end, O to, F f) {
  for (; at != end; ++at, ++to) *to = f(*at);
  return to;
}
template <class I, class J, class O, class F> O transform(I at, I end, J other, O to, F f) {
  for (; at != end; ++at, ++other, ++to) *to = f(*at, *other);
  return to;
}
template <class I, class T> T accumulate(I at, I end, T total) {
  for (; at != end; ++at) total = total + *at;
  return total;
}
template <class I, class T, class F> T accumulate(I at, I end, T total, F f) {
  for (; at != end; ++at) total = f(total, *at);
  return total;
}
template <class I, class J, class T> T inner_product(I at, I end, J other, T total) {
  for (; at != end; ++at, ++other) total = total + *at * *other;
  return total;
}
template <class I> I max_element(I at, I end) {
  I best = at;
  for (; at != end; ++at) if (*best < *at) best = at;
  return best;
}
template <class I> I min_element(I at, I end) {
  I best = at;
  for (; at != end; ++at) if (*at < *best) best = at;
  return best;
}
template <class C> auto begin(C &c) { return c.begin(); }
template <class C> auto end(C &c) { return c.end(); }
template <class C> auto size(const C &c) { return c.size(); }
template <class C> long ssize(const C &c) { return c.size(); }
template <class C> auto data(C &c) { return c.data(); }
template <class I> long distance(I first, I end) { return end - first; }
template <class I> I next(I at, long n = 1) { return at + n; }
template <class I> I prev(I at, long n = 1) { return at - n; }
template <class T, size_t N> T *begin(T (&a)[N]) { return a; }
template <class T, size_t N> T *end(T (&a)[N]) { return a + N; }
template <class T, size_t N> size_t size(const T (&a)[N]) { return N; }

template <class T = void> struct plus { template <class A, class B> auto operator()(const A &a, const B &b) const { return __as<T>(a) + __as<T>(b); } };
template <class T = void> struct minus { template <class A, class B> auto operator()(const A &a, const B &b) const { return __as<T>(a) - __as<T>(b); } };
template <class T = void> struct multiplies { template <class A, class B> auto operator()(const A &a, const B &b) const { return __as<T>(a) * __as<T>(b); } };

template <class T> struct numeric_limits;
template <> struct numeric_limits<double> {
  static constexpr double min() { return 2.2250738585072014e-308; }
  static constexpr double max() { return 1.7976931348623157e308; }
  static constexpr double lowest() { return -1.7976931348623157e308; }
  static constexpr double epsilon() { return 2.2204460492503131e-16; }
  static constexpr double infinity() { return 1e999; }
};
template <> struct numeric_limits<float> {
  static constexpr float min() { return 1.17549435e-38F; }
  static constexpr float max() { return 3.40282347e38F; }
  static constexpr float lowest() { return -3.40282347e38F; }
  static constexpr float epsilon() { return 1.19209290e-7F; }
  static constexpr float infinity() { return 1e999F; }
};
template <class T, T Least, T Most> struct __limits {
  static constexpr T min() { return Least; }
  static constexpr T lowest() { return Least; }
  static constexpr T max() { return Most; }
};
template <> struct numeric_limits<int> : __limits<int, -2147483647 - 1, 2147483647> {};
template <> struct numeric_limits<unsigned> : __limits<unsigned, 0, 4294967295U> {};
template <> struct numeric_limits<long> : __limits<long, -9223372036854775807L - 1, 9223372036854775807L> {};
template <> struct numeric_limits<unsigned long> : __limits<unsigned long, 0, 18446744073709551615UL> {};

template <class A, class B> struct is_same { static constexpr bool value = false; };
template <class A> struct is_same<A, A> { static constexpr bool value = true; };

inline int stoi(const char *text) { return atoi(text); }
inline long stol(const char *text) { return atol(text); }
inline size_t stoul(const char *text) { return atol(text); }
inline double stod(const char *text) { return atof(text); }

template <class T> void __default_each(T *first, size_t n) { for (size_t i = 0; i < n; ++i) new (first + i) T; }
template <class T> void __zero_each(T *first, size_t n) { for (size_t i = 0; i < n; ++i) new (first + i) T(); }
template <class T> void __copy_each(T *first, size_t n, const T *from) { for (size_t i = 0; i < n; ++i) new (first + i) T(from[i]); }
template <class T> void __fill_each(T *first, size_t n, const T &value) { for (size_t i = 0; i < n; ++i) new (first + i) T(value); }

template <class T> struct vector {
  typedef T value_type;
  typedef size_t size_type;
  typedef long difference_type;
  typedef T &reference;
  typedef const T &const_reference;
  typedef __iterator<T> iterator;
  typedef __iterator<const T> const_iterator;
  T *__restrict _data;
  size_t _size, __room;

  vector() : _data(nullptr), _size(0) {}
  explicit vector(size_t n) { __zeros(n); }
  vector(size_t n, const T &value) { __allocate(n); __fill_each(_data, n, value); }
  vector(const vector &other) { __allocate(other._size); __copy_each<T>(_data, _size, other._data); }
  vector(vector &&other) : _data(other._data), _size(other._size) { other._data = nullptr; other._size = 0; }
  vector(initializer_list<T> list) { __allocate(list.size()); __copy_each(_data, _size, list.begin()); }
  vector(const T *first, const T *end) { __allocate(end - first); __copy_each(_data, _size, first); }
  vector(const_iterator first, const_iterator end) { __allocate(end - first); __copy_each<T>(_data, _size, &*first); }
  vector &operator=(const vector &other) {
    __keep(other._size);
    for (size_t i = 0; i < _size; ++i) _data[i] = other._data[i];
    return *this;
  }
  vector &operator=(vector &&other) { swap(other); return *this; }
  void assign(size_t n, const T &value) { __keep(n); __fill_each(_data, n, value); }

  T &operator[](__index i) { return _data[i]; }
  const T &operator[](__index i) const { return _data[i]; }
  T &at(size_t i) { if (i >= _size) throw 0; return _data[i]; }
  const T &at(size_t i) const { if (i >= _size) throw 0; return _data[i]; }
  T &front() { return _data[0]; }
  const T &front() const { return _data[0]; }
  T &back() { return _data[_size - 1]; }
  const T &back() const { return _data[_size - 1]; }
  T *data() { return _data; }
  const T *data() const { return _data; }
  iterator begin() { return _data; }
  iterator end() { return _data + _size; }
  const_iterator begin() const { return _data; }
  const_iterator end() const { return _data + _size; }
  const_iterator cbegin() const { return _data; }
  const_iterator cend() const { return _data + _size; }
  size_t size() const { return _size; }
  bool empty() const { return _size == 0; }

  void resize(size_t n) {
    size_t old = _size;
    if (old == 0) {
      __zeros(n);
    } else {
      reserve(n);
      if (n > old) __zero_each(_data + old, n - old);
    }
    _size = n;
  }
  void resize(size_t n, const T &value) {
    size_t old = _size;
    __keep(n);
    if (n > old) __fill_each(_data + old, n - old, value);
  }
  void reserve(size_t n) { _data = (T *)realloc(_data, n * sizeof(T)); }
  void clear() { _size = 0; }
  void pop_back() { --_size; }
  void push_back(const T &value) { new (__append()) T(value); }
  void push_back(T &&value) { new (__append()) T(move(value)); }
  void emplace_back() { new (__append()) T(); }
  template <class A> void emplace_back(const A &a) { new (__append()) T(a); }
  template <class A, class B> void emplace_back(const A &a, const B &b) { new (__append()) T(a, b); }
  template <class A, class B, class C> void emplace_back(const A &a, const B &b, const C &c) { new (__append()) T(a, b, c); }
  void swap(vector &other) {
    T *data = _data;
    size_t size = _size;
    _data = other._data;
    _size = other._size;
    other._data = data;
    other._size = size;
  }

  void __allocate(size_t n) { _data = (T *)malloc(n * sizeof(T)); _size = n; }
  void __zeros(size_t n) {
    _data = (T *)calloc(n, sizeof(T));
    _size = n;
    if constexpr (!__is_plain<T>()) __zero_each(_data, n);
  }
  void __keep(size_t n) { reserve(n); _size = n; }
  T *__append() { __keep(_size + 1); return _data + (_size - 1); }
};

// Flags share words, so that to set one is to rewrite 63 others.
struct __bit {
  unsigned long *__word, __mask;
  operator bool() const { return (*__word & __mask) != 0; }
  void operator=(bool on) const { *__word = (*__word & ~__mask) | (on ? __mask : 0); }
  void operator=(const __bit &other) const { *this = bool(other); }
};
template <> struct vector<bool> {
  typedef bool value_type;
  typedef size_t size_type;
  typedef __bit reference;
  unsigned long *__restrict __words;
  size_t _size, __room[3];

  vector() : __words(nullptr), _size(0) {}
  explicit vector(size_t n, bool on = false) { assign(n, on); }
  vector(initializer_list<bool> list);
  vector(const vector &other);
  vector &operator=(const vector &other);
  void assign(size_t n, bool on) {
    __words = (unsigned long *)malloc((n + 63) / 64 * 8);
    _size = n;
    memset(__words, on ? 255 : 0, (n + 63) / 64 * 8);
  }
  __bit operator[](__index i) { return {__words + i / 64, 1UL << i % 64}; }
  bool operator[](__index i) const { return (__words[i / 64] >> i % 64 & 1) != 0; }
  size_t size() const { return _size; }
  bool empty() const { return _size == 0; }
};

template <class T, size_t N> struct array {
  typedef T value_type;
  typedef size_t size_type;
  typedef __iterator<T> iterator;
  typedef __iterator<const T> const_iterator;
  T _data[N];

  T &operator[](__index i) { return _data[i]; }
  const T &operator[](__index i) const { return _data[i]; }
  T &at(size_t i) { if (i >= N) throw 0; return _data[i]; }
  const T &at(size_t i) const { if (i >= N) throw 0; return _data[i]; }
  T &front() { return _data[0]; }
  const T &front() const { return _data[0]; }
  T &back() { return _data[N - 1]; }
  const T &back() const { return _data[N - 1]; }
  T *data() { return _data; }
  const T *data() const { return _data; }
  T *begin() { return _data; }
  T *end() { return _data + N; }
  const T *begin() const { return _data; }
  const T *end() const { return _data + N; }
  constexpr size_t size() const { return N; }
  void fill(const T &value) { for (size_t i = 0; i < N; ++i) _data[i] = value; }
};

template <class T, size_t Extent = 0> struct span {
  typedef size_t size_type;
  typedef __iterator<T> iterator;
  T *_data;
  size_t _size;

  span() : _data(nullptr), _size(0) {}
  span(T *first, size_t n) : _data(first), _size(n) {}
  span(T *first, T *end) : _data(first), _size(end - first) {}
  template <size_t N> span(T (&a)[N]) : _data(a), _size(N) {}
  template <class U> span(vector<U> &v) : _data(v._data), _size(v._size) {}
  template <class U> span(const vector<U> &v) : _data(v._data), _size(v._size) {}
  template <class U, size_t N> span(array<U, N> &a) : _data(a._data), _size(N) {}
  template <class U, size_t N> span(const array<U, N> &a) : _data(a._data), _size(N) {}
  template <class U, size_t E> span(const span<U, E> &s) : _data(s._data), _size(s._size) {}
  T &operator[](__index i) const { return _data[i]; }
  T &front() const { return _data[0]; }
  T &back() const { return _data[_size - 1]; }
  T *data() const { return _data; }
  iterator begin() const { return _data; }
  iterator end() const { return _data + _size; }
  size_t size() const { return _size; }
  bool empty() const { return _size == 0; }
  span<T> first(size_t n) const { return span<T>(_data, n); }
  span<T> last(size_t n) const { return span<T>(_data + (_size - n), n); }
  span<T> subspan(size_t from) const { return span<T>(_data + from, _size - from); }
  span<T> subspan(size_t from, size_t n) const { return span<T>(_data + from, n); }
};

template <class T> struct __owner {
  T *__restrict _get;
  T *get() const { return _get; }
  explicit operator bool() const { return _get != nullptr; }
  void reset(T *block = nullptr) { delete _get; _get = block; }
  T *release() { T *block = _get; _get = nullptr; return block; }
};
template <class T> struct unique_ptr : __owner<T> {
  unique_ptr(T *block = nullptr) { this->_get = block; }
  template <class U> unique_ptr(unique_ptr<U> &&other) { this->_get = other.release(); }
  unique_ptr(unique_ptr &&other) { this->_get = other.release(); }
  unique_ptr &operator=(unique_ptr &&other) { this->reset(other.release()); return *this; }
  T &operator*() const { return *this->_get; }
  T *operator->() const { return this->_get; }
};
template <class T> struct unique_ptr<T[]> : __owner<T> {
  unique_ptr(T *block = nullptr) { this->_get = block; }
  unique_ptr(unique_ptr &&other) { this->_get = other.release(); }
  unique_ptr &operator=(unique_ptr &&other) { this->reset(other.release()); return *this; }
  T &operator[](__index i) const { return this->_get[i]; }
};
template <class T> struct __maker { template <class A> static T *of(const A &a) { return new T(a); } };
template <class T> struct __maker<T[]> { static T *of(size_t n) { return new T[n](); } };
template <class T> unique_ptr<T> make_unique() { return unique_ptr<T>(new T()); }
template <class T, class A> unique_ptr<T> make_unique(const A &a) { return unique_ptr<T>(__maker<T>::of(a)); }
template <class T, class A, class B> unique_ptr<T> make_unique(const A &a, const B &b) { return unique_ptr<T>(new T(a, b)); }
template <class T, class A, class B, class C> unique_ptr<T> make_unique(const A &a, const B &b, const C &c) { return unique_ptr<T>(new T(a, b, c)); }

template <class T> struct complex {
  typedef T value_type;
  T _real, _imag;
  complex(T re = 0, T im = 0) : _real(re), _imag(im) {}
  template <class U> complex(const complex<U> &z) : _real(z._real), _imag(z._imag) {}
  T real() const { return _real; }
  T imag() const { return _imag; }
  void real(T x) { _real = x; }
  void imag(T x) { _imag = x; }
  complex &operator+=(const complex &z) { _real += z._real; _imag += z._imag; return *this; }
  complex &operator-=(const complex &z) { _real -= z._real; _imag -= z._imag; return *this; }
  complex &operator*=(const complex &z) { return *this = *this * z; }
  complex &operator/=(const complex &z) { return *this = *this / z; }
  complex &operator+=(T x) { _real += x; return *this; }
  complex &operator-=(T x) { _real -= x; return *this; }
  complex &operator*=(T x) { _real *= x; _imag *= x; return *this; }
  complex &operator/=(T x) { _real /= x; _imag /= x; return *this; }
};
template <class T> T real(const complex<T> &z) { return z._real; }
template <class T> T imag(const complex<T> &z) { return z._imag; }
template <class T> T norm(const complex<T> &z) { return z._real * z._real + z._imag * z._imag; }
template <class T> T abs(const complex<T> &z) { return hypot(z._real, z._imag); }
template <class T> T arg(const complex<T> &z) { return atan2(z._imag, z._real); }
template <class T> complex<T> conj(const complex<T> &z) { return complex<T>(z._real, -z._imag); }
template <class T> complex<T> polar(const T &r, const T &angle) { return complex<T>(r * cos(angle), r * sin(angle)); }
template <class T> complex<T> log(const complex<T> &z) { return complex<T>(log(hypot(z._real, z._imag)), atan2(z._imag, z._real)); }
template <class T> complex<T> sqrt(const complex<T> &z) { return polar<T>(sqrt(hypot(z._real, z._imag)), atan2(z._imag, z._real) / 2); }
template <class T> complex<T> exp(const complex<T> &z) { return polar<T>(exp(z._real), z._imag); }
template <class T> complex<T> operator-(const complex<T> &z) { return complex<T>(-z._real, -z._imag); }
template <class T> complex<T> operator+(const complex<T> &a, const complex<T> &b) { return complex<T>(a._real + b._real, a._imag + b._imag); }
template <class T> complex<T> operator-(const complex<T> &a, const complex<T> &b) { return complex<T>(a._real - b._real, a._imag - b._imag); }
template <class T> complex<T> operator*(const complex<T> &a, const complex<T> &b) {
  return complex<T>(a._real * b._real - a._imag * b._imag, a._real * b._imag + a._imag * b._real);
}
template <class T> complex<T> operator/(const complex<T> &a, const complex<T> &b) { return a * conj(b) / norm(b); }
template <class T> complex<T> operator+(const complex<T> &z, const T &x) { return complex<T>(z._real + x, z._imag); }
template <class T> complex<T> operator+(const T &x, const complex<T> &z) { return complex<T>(x + z._real, z._imag); }
template <class T> complex<T> operator-(const complex<T> &z, const T &x) { return complex<T>(z._real - x, z._imag); }
template <class T> complex<T> operator-(const T &x, const complex<T> &z) { return complex<T>(x - z._real, -z._imag); }
template <class T> complex<T> operator*(const complex<T> &z, const T &x) { return complex<T>(z._real * x, z._imag * x); }
template <class T> complex<T> operator*(const T &x, const complex<T> &z) { return complex<T>(x * z._real, x * z._imag); }
template <class T> complex<T> operator/(const complex<T> &z, const T &x) { return complex<T>(z._real / x, z._imag / x); }
template <class T> complex<T> operator/(const T &x, const complex<T> &z) { return complex<T>(x) / z; }
template <class T> bool operator==(const complex<T> &a, const complex<T> &b) { return a._real == b._real && a._imag == b._imag; }

}
