// What the driver hands to a kernel's entry function.
#pragma once
struct world {
  // Three arrays of the kernel's element type, and one of indices.
  void *a, *b, *c;
  int *x;
  long n, m, ld, k, steps;
  // How the entry function makes further things overlap: one of enum twist.
  int twist;
  // Tells the probe of memory, other than the arrays, that the kernel may use.
  void (*own)(void *start, unsigned long bytes);
  double out[8];
};

enum twist { plain, array_is_global, array_is_scalar, rows_repeat, length_in_indices, twists };

struct kernel {
  const char *name;
  int bytes, real, may_overlap;
  void (*probe)(struct world *);
  void (*const *variants)(struct world *);
};

extern const struct kernel kernels[];

// The probe is the original with each access checked. These leave it if the call is not valid C, or is too long.
void touch(const volatile void *address, unsigned long bytes);
long within(long index, long length);
void tick(void);

#define AT(x) (*({ __auto_type at_ = &(x); touch(at_, sizeof *at_); at_; }))
