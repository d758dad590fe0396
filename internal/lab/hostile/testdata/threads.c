// Stands in for GCC's threads and its thread sanitiser, so that a race shows on every run.
// A team's threads take turns, last first, and each access that the compiler reports is compared with the others'.
#include <string.h>
#include <ucontext.h>

enum { team = 3, stack_bytes = 1 << 20, slots = 1 << 20 };

int races;

static int thread = -1, finished[team], locked;
static unsigned phase;
static ucontext_t scheduler, contexts[team];
static char stacks[team][stack_bytes];
static void (*body)(void *), *argument;

// What each thread has done to a byte since the last barrier, a bit for each.
static struct use {
  const char *address;
  unsigned phase;
  unsigned char read, written, atomic;
} uses[slots];

int omp_get_thread_num(void) { return thread < 0 ? 0 : thread; }
int omp_in_parallel(void) { return 0; }
int omp_get_num_threads(void) { return thread < 0 ? 1 : team; }

static void start(void) {
  body(argument);
  finished[thread] = 1;
}

void GOMP_barrier(void) {
  if (thread >= 0) swapcontext(&contexts[thread], &scheduler);
}

void GOMP_parallel(void (*function)(void *), void *data, unsigned threads, unsigned flags) {
  if (threads == 1) return function(data);
  body = function, argument = data;
  for (int i = 0; i < team; i++) {
    getcontext(&contexts[i]);
    contexts[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = stack_bytes};
    contexts[i].uc_link = &scheduler, finished[i] = 0;
    makecontext(&contexts[i], start, 0);
  }
  while (!finished[0]) {
    phase++;
    for (thread = team - 1; thread >= 0; thread--) swapcontext(&scheduler, &contexts[thread]);
  }
}

void GOMP_atomic_start(void) { locked = 1; }
void GOMP_atomic_end(void) { locked = 0; }
void GOMP_critical_start(void) { locked = 1; }
void GOMP_critical_end(void) { locked = 0; }
_Bool GOMP_single_start(void) { return thread <= 0; }

static void note(const volatile void *start, unsigned long bytes, int writes, int atomic) {
  unsigned char self = thread < 0 ? 0 : 1 << thread;
  for (const char *address = (const char *)start; self && bytes--; address++) {
    unsigned long slot = (unsigned long)address + ((unsigned long)address >> 20) * 77777;
    while (uses[slot % slots].phase == phase && uses[slot % slots].address != address) slot += 4099;
    struct use *u = &uses[slot % slots];
    if (u->phase != phase) *u = (struct use){address, phase};
    unsigned char conflicting = u->written | (writes ? u->read : 0) | (atomic || locked ? 0 : u->atomic);
    races += (conflicting & ~self) != 0;
    *(atomic || locked ? &u->atomic : writes ? &u->written : &u->read) |= self;
  }
}

void __tsan_init(void) {}
void __tsan_func_entry(void *caller) {}
void __tsan_vptr_update(void *place, void *table) {}
void __tsan_func_exit(void) {}
void __tsan_read_range(void *p, unsigned long bytes) { note(p, bytes, 0, 0); }
void __tsan_write_range(void *p, unsigned long bytes) { note(p, bytes, 1, 0); }

#define PLAIN(bytes) \
  void __tsan_read##bytes(void *p) { note(p, bytes, 0, 0); } \
  void __tsan_write##bytes(void *p) { note(p, bytes, 1, 0); }

PLAIN(1) PLAIN(2) PLAIN(4) PLAIN(8) PLAIN(16)

#define UPDATE(bits, T, name, op) \
  T __tsan_atomic##bits##_fetch_##name(T *p, T x, int order) { T old = *p; note(p, sizeof x, 1, 1); *p = old op x; return old; }

#define ATOMIC(bits, T) \
  UPDATE(bits, T, add, +) UPDATE(bits, T, sub, -) UPDATE(bits, T, and, &) UPDATE(bits, T, or, |) UPDATE(bits, T, xor, ^) \
  T __tsan_atomic##bits##_load(T *p, int order) { note(p, sizeof *p, 0, 1); return *p; } \
  int __tsan_atomic##bits##_compare_exchange_strong(T *p, T *expected, T x, int order, int failing) { \
    note(p, sizeof x, 1, 1); \
    return *p == *expected ? (*p = x, 1) : (*expected = *p, 0); \
  }

ATOMIC(8, unsigned char) ATOMIC(16, unsigned short) ATOMIC(32, unsigned) ATOMIC(64, unsigned long)
