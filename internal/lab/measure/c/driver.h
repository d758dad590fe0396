/* What the generated part of a driver and its fixed part share. */
#ifndef LOOPCAST_DRIVER_H
#define LOOPCAST_DRIVER_H

#ifdef __cplusplus
extern "C" {
#endif

/* A run of count scalars in an element. kind is 'f', 'i' or 'b'. A list of fields ends with a count of 0. */
struct loopcast_field {
  long offset, bytes, count;
  int kind;
};

enum loopcast_contents { loopcast_any, loopcast_index, loopcast_offsets, loopcast_range, loopcast_permutation, loopcast_kept };

struct loopcast_array {
  const char *name;
  long element;
  const struct loopcast_field *fields;
  /* Whether the kernel reads it, so that it must be put back between calls if it changes. */
  int read;
  /* The number of elements, or 0 to find it by running the kernel. */
  long length;
  enum loopcast_contents contents;
  double first, second;
};

/* Returns the array's memory: that of a global variable if one is given, or else new. */
void *loopcast_provide(struct loopcast_array array, void *global);

/* A variant that calls these is timed between them, and not as a whole. */
void loopcast_start(void);
void loopcast_stop(void);

enum loopcast_move { loopcast_enter, loopcast_send, loopcast_fetch, loopcast_leave };

struct loopcast_variant {
  double (*call)(void);
  int threaded;
  /* Null unless the variant expects its arrays on the device. */
  void (*move)(char *, unsigned long, enum loopcast_move);
};

/* Only a driver that offloads needs a runtime that can. */
#ifdef LOOPCAST_RESIDENT
static void loopcast_mover(char *bytes, unsigned long count, enum loopcast_move how) {
  if (how == loopcast_enter) {
#pragma omp target enter data map(to : bytes[0 : count])
  } else if (how == loopcast_send) {
#pragma omp target update to(bytes[0 : count])
  } else if (how == loopcast_fetch) {
#pragma omp target update from(bytes[0 : count])
  } else {
#pragma omp target exit data map(delete : bytes[0 : count])
  }
}
#endif

/* The generated part. Variant 0 is the reference. */
extern const struct loopcast_variant loopcast_variants[];
extern const double loopcast_tolerance;
void loopcast_prepare(const double *loopcast_sizes);

#ifdef __cplusplus
}
#define _Bool bool
/* These give untyped memory whatever type its use needs, as C does by itself. */
struct loopcast_pointer {
  void *memory;
  template <class T> operator T *() const { return (T *)memory; }
};
struct loopcast_object {
  void *memory;
  template <class T> operator T &() const { return *(T *)memory; }
};
#define loopcast_typed(memory) (loopcast_pointer{memory})
#else
#define loopcast_typed(memory) (memory)
#endif

#endif
