/* Checks and times the variants of one kernel: driver TIMEOUT ENOUGH THREADS SIZE... -- VARIANT...
 *
 * It prints "ready" once the reference has run, then for each variant either
 * "time MEDIAN FASTEST SLOWEST REPEATS PACE" or "fault MESSAGE". */
#define _DEFAULT_SOURCE
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "driver.h"

/* An array of unknown length lies in reserved address space, which is filled as the reference touches it. */
#define CHUNK (64L << 10)
#define LEAD (64L << 20)
#define MOST_BYTES (4L << 30)

enum { MOST_ARRAYS = 256, MOST_SIZES = 256, MOST_REPEATS = 25, LEAST_REPEATS = 3, PACE_STEPS = 4000 };
static const double long_call = 0.15;
/* How long to go on repeating a variant. */
static double enough_seconds;

struct array {
  struct loopcast_array is;
  /* The bytes from low up to high are in use. reserved is null for a global. */
  char *reserved, *base, *low, *high;
  /* Both are null unless the reference changes the array. */
  char *initial, *expected;
};

static struct array arrays[MOST_ARRAYS];
static int array_count, results;
static long bytes_in_use;
static double started, stopped;

static void give_up(const char *message) {
  dprintf(results, "fault %s\n", message);
  _exit(1);
}

/* Some runtimes' omp_get_wtime counts only whole microseconds. */
static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
  x = (x ^ x >> 27) * 0x94d049bb133111ebu;
  return x ^ x >> 31;
}

static double uniform(const struct array *a, long place) {
  return (double)(mix(((uint64_t)(a - arrays + 1) << 48) + (uint64_t)place) >> 11) / 9007199254740992.0;
}

static void store(char *at, const struct loopcast_field *f, double x) {
  if (f->kind == 'f') {
    if (f->bytes == 4) *(float *)at = (float)x;
    else if (f->bytes == 8) *(double *)at = x;
    else *(long double *)at = x;
  } else if (f->bytes == 1) *(int8_t *)at = (int8_t)(int64_t)x;
  else if (f->bytes == 2) *(int16_t *)at = (int16_t)(int64_t)x;
  else if (f->bytes == 4) *(int32_t *)at = (int32_t)(int64_t)x;
  else *(int64_t *)at = (int64_t)x;
}

static double load_real(const char *at, const struct loopcast_field *f) {
  return f->bytes == 4 ? *(const float *)at : f->bytes == 8 ? *(const double *)at : (double)*(const long double *)at;
}

typedef void visitor(struct array *a, char *at, const struct loopcast_field *f, void *state);

static void each_scalar(struct array *a, char *from, char *to, visitor *visit, void *state) {
  for (char *element = a->base + ((from - a->base) / a->is.element - 1) * a->is.element; element < to; element += a->is.element)
    for (const struct loopcast_field *f = a->is.fields; f->count > 0; f++)
      for (char *at = element + f->offset, *end = at + f->count * f->bytes; at < end; at += f->bytes)
        if (at >= from && at + f->bytes <= to) visit(a, at, f, state);
}

static void fill_scalar(struct array *a, char *at, const struct loopcast_field *f, void *unused) {
  double low = f->kind == 'f' ? 0.5 : 0, high = f->kind == 'f' ? 1.5 : f->kind == 'b' ? 2 : 100;
  if (a->is.contents == loopcast_index) low = 0, high = a->is.first;
  if (a->is.contents == loopcast_range) low = a->is.first, high = a->is.second;
  double x = low + (high - low) * uniform(a, at - a->base);
  store(at, f, f->kind == 'f' && a->is.contents != loopcast_index ? x : floor(x));
  (void)unused;
}

static void fill_offsets(struct array *a) {
  double total = 0, sum = 0;
  for (long i = 1; i < a->is.length; i++) total += 0.25 + uniform(a, i);
  store(a->base, a->is.fields, 0);
  for (long i = 1; i < a->is.length; i++) {
    sum += 0.25 + uniform(a, i);
    store(a->base + i * a->is.element, a->is.fields, fmin(round(sum / total * a->is.first), a->is.first));
  }
}

static void fill_permutation(struct array *a) {
  for (long i = 0; i < a->is.length; i++) {
    char *other = a->base + (long)(uniform(a, i) * (double)(i + 1)) * a->is.element;
    memmove(a->base + i * a->is.element, other, (size_t)a->is.element);
    store(other, a->is.fields, (double)i);
  }
}

static void fill(struct array *a) {
  if (a->is.contents != loopcast_kept) each_scalar(a, a->low, a->high, fill_scalar, NULL);
  if (a->is.contents == loopcast_offsets && a->is.length > 0) fill_offsets(a);
  if (a->is.contents == loopcast_permutation) fill_permutation(a);
}

static size_t size_of(const struct array *a) { return (size_t)(a->high - a->low); }

static void make_usable(char *from, char *to) {
  if (mmap(from, (size_t)(to - from), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
    give_up("there is not enough memory for the arrays");
}

/* Makes an array reach an address. */
static void grow(struct array *a, char *address) {
  char *chunk = a->reserved + (address - a->reserved) / CHUNK * CHUNK;
  char *from = chunk < a->low ? chunk : a->high, *to = chunk < a->low ? a->low : chunk + CHUNK;
  if ((bytes_in_use += to - from) > MOST_BYTES) give_up("the arrays need more than 4 GiB");
  make_usable(from, to);
  each_scalar(a, from, to, fill_scalar, NULL);
  if (from < a->low) a->low = from;
  else a->high = to;
}

static void on_fault(int number, siginfo_t *info, void *unused) {
  char *address = info->si_addr;
  (void)unused;
  for (struct array *a = arrays; a < arrays + array_count; a++)
    if (a->reserved && address >= a->reserved && address < a->reserved + LEAD + MOST_BYTES && (address < a->low || address >= a->high)) {
      if (a->expected) break;
      grow(a, address);
      return;
    }
  signal(number, SIG_DFL);
  raise(number);
}

void *loopcast_provide(struct loopcast_array is, void *global) {
  if (array_count == MOST_ARRAYS) give_up("the kernel has too many arrays");
  if (is.length < 0 || is.length > MOST_BYTES / is.element) give_up("the arrays need more than 4 GiB");
  struct array *a = &arrays[array_count++];
  a->is = is;
  if (global) {
    a->base = a->low = global;
    a->high = a->base + is.length * is.element;
    if (is.contents == loopcast_kept && (a->initial = malloc(size_of(a) + 1))) memcpy(a->initial, a->low, size_of(a));
  } else {
    a->reserved = mmap(NULL, LEAD + MOST_BYTES + 2 * CHUNK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (a->reserved == MAP_FAILED) give_up("there is not enough address space for the arrays");
    a->low = a->high = a->reserved + LEAD;
    /* Arrays that all start alike within a page would fight over the same cache sets. */
    a->base = a->low + array_count * 448 % 4096;
    grow(a, a->base + is.length * is.element);
  }
  fill(a);
  return a->base;
}

static char *copy_of(const struct array *a) {
  char *copy = malloc(size_of(a) + 1);
  if (!copy) give_up("there is not enough memory for the arrays");
  return memcpy(copy, a->low, size_of(a));
}

struct tally {
  double sum;
  long finite, others;
  char *wrong;
};

static void add_expected(struct array *a, char *at, const struct loopcast_field *f, void *state) {
  struct tally *t = state;
  if (f->kind != 'f' || !memcmp(a->expected + (at - a->low), a->initial + (at - a->low), (size_t)f->bytes)) return;
  double x = load_real(a->expected + (at - a->low), f);
  if (isfinite(x)) t->sum += fabs(x), t->finite++;
  else t->others++;
}

static int agree(double got, double want, double scale) {
  return got == want || (isnan(got) && isnan(want)) || (isfinite(want) && fabs(got - want) <= loopcast_tolerance * fmax(fabs(want), scale));
}

static void compare_scalar(struct array *a, char *at, const struct loopcast_field *f, void *state) {
  struct tally *t = state;
  const char *want = a->expected + (at - a->low);
  if (!t->wrong && memcmp(at, want, (size_t)f->bytes) && (f->kind != 'f' || !agree(load_real(at, f), load_real(want, f), t->sum / fmax((double)t->finite, 1))))
    t->wrong = at;
}

static struct tally tallies[MOST_ARRAYS];

/* Runs the reference on one thread, keeps what it changes, and fills the arrays again. */
static double run_reference(void) {
  omp_set_num_threads(1);
  double result = loopcast_variants[0].call();
  for (struct array *a = arrays; a < arrays + array_count; a++) {
    a->expected = copy_of(a);
    /* Mapping the whole anew lets the system use large pages, as it would for malloc. */
    if (a->reserved) make_usable(a->low, a->high);
    if (a->initial) memcpy(a->low, a->initial, size_of(a));
    fill(a);
    free(a->initial);
    if (!memcmp(a->expected, a->low, size_of(a))) {
      free(a->expected);
      a->initial = a->expected = NULL;
      continue;
    }
    a->initial = copy_of(a);
    struct tally *t = &tallies[a - arrays];
    each_scalar(a, a->low, a->high, add_expected, t);
    if (t->others > t->finite) give_up("most of its results are not finite: describe its inputs with range(low, high)");
  }
  return result;
}

static int same_as_reference(double got, double want) {
  for (struct array *a = arrays; a < arrays + array_count; a++) {
    struct tally t = tallies[a - arrays];
    if (a->expected && memcmp(a->expected, a->low, size_of(a))) each_scalar(a, a->low, a->high, compare_scalar, &t);
    if (t.wrong) {
      dprintf(results, "fault element %ld of %s differs from the serial result\n", (long)(t.wrong - a->base) / a->is.element, a->is.name);
      return 0;
    }
  }
  if (!agree(got, want, 0)) dprintf(results, "fault it returns %.9g, and the serial code %.9g\n", got, want);
  return agree(got, want, 0);
}

static void move_all(const struct loopcast_variant *v, enum loopcast_move how) {
  for (struct array *a = arrays; a < arrays + array_count && v->move; a++)
    if (how != loopcast_fetch || a->expected) v->move(a->low, size_of(a), how);
}

/* Threads put back their own shares, so that the lines are in the caches where a call leaves them. */
static void restore(struct array *a, int threaded) {
  long size = (long)size_of(a);
#pragma omp parallel for if (threaded)
  for (long at = 0; at < size; at += 4096) memcpy(a->low + at, a->initial + at, (size_t)(size - at < 4096 ? size - at : 4096));
}

void loopcast_start(void) {
  if (omp_get_thread_num() == 0) started = now();
}

void loopcast_stop(void) {
  if (omp_get_thread_num() == 0) stopped = now();
}

static double time_call(const struct loopcast_variant *v) {
  for (struct array *a = arrays; a < arrays + array_count; a++)
    if (a->initial && a->is.read) {
      restore(a, v->threaded);
      if (v->move) v->move(a->low, size_of(a), loopcast_send);
    }
  stopped = 0;
  started = now();
  v->call();
  return (stopped > 0 ? stopped : now()) - started;
}

static int ascending(const void *a, const void *b) { return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b); }

/* The pace kernel is fixed work that fills a core's integer units and touches no memory. It slows with the clock, and when another tenant shares the core. */
static double time_pace(void) {
  unsigned long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6;
  double began = now();
  for (long i = 0; i < PACE_STEPS; i++) {
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
      a += 3, b ^= 5, c += 7, d ^= 9, e += 11, f ^= 13;
      __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f));
    }
  }
  return now() - began;
}

/* A team waits for its slowest thread. */
static double slowest_pace(int threaded) {
  double slowest = 0;
#pragma omp parallel if (threaded) reduction(max : slowest)
  slowest = fmin(time_pace(), time_pace());
  return slowest;
}

static void measure(const struct loopcast_variant *v, double want) {
  for (struct array *a = arrays; a < arrays + array_count; a++)
    if (a->initial) restore(a, v->threaded);
  move_all(v, loopcast_enter);
  double got = v->call(), times[MOST_REPEATS];
  move_all(v, loopcast_fetch);
  if (same_as_reference(got, want)) {
    double pace = slowest_pace(v->threaded), began = now();
    /* The comparison has disturbed the caches, so a short call gets another warm-up. */
    int repeats = (times[0] = time_call(v)) > long_call;
    while (repeats < MOST_REPEATS && times[0] <= long_call && (repeats < LEAST_REPEATS || now() - began < enough_seconds)) times[repeats++] = time_call(v);
    pace = (pace + slowest_pace(v->threaded)) / 2;
    qsort(times, (size_t)repeats, sizeof *times, ascending);
    dprintf(results, "time %g %g %g %d %g\n", times[repeats / 2], times[0], times[repeats - 1], repeats, pace);
  }
  move_all(v, loopcast_leave);
}

/* The alarm ends the process even if whoever started it is gone. */
static void set_alarm(double seconds) {
  struct itimerval timer = {.it_value = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)}};
  setitimer(ITIMER_REAL, &timer, NULL);
}

int main(int argc, char **argv) {
  static double sizes[MOST_SIZES];
  int at = 4;
  for (; at < argc && at - 4 < MOST_SIZES && strcmp(argv[at], "--"); at++) sizes[at - 4] = atof(argv[at]);
  /* Whatever the kernel prints must not mix with the results. */
  if (at >= argc || (results = dup(1)) < 0 || !freopen("/dev/null", "w", stdout)) return 2;
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
  sigaction(SIGBUS, &action, NULL);
  set_alarm(atof(argv[1]));
  enough_seconds = atof(argv[2]);
  loopcast_prepare(sizes);
  double want = run_reference();
  dprintf(results, "ready\n");
  omp_set_num_threads(atoi(argv[3]));
  for (at++; at < argc; at++) {
    set_alarm(atof(argv[1]));
    measure(&loopcast_variants[atoi(argv[at])], want);
  }
  return 0;
}
