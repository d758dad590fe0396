// Calls each kernel's probe in many worlds and, where that call is valid, each of its variants.
// A variant gets only the memory that the original touches, flush against a page that it may not.
// Prints a line for each kernel and each fault. Its argument is the kernel to start from.
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "world.h"

enum { worlds = 24, arrays = 4, block_bytes = 1 << 16, spacing = 1 << 26, margin = 64, most_steps = 40000 };

// threads.c counts these.
__attribute__((weak)) int races;

static struct block {
  char *initial, *probed, *tried;
  // The bytes that the probe touched, from the block's start.
  long low, high;
} blocks[arrays];

static struct { char *start, *end; } owned;
static sigjmp_buf invalid;
static int probing, steps, current_kernel, current_variant;
static char described[200];
static unsigned long seed;

static long draw(long count) {
  seed = seed * 6364136223846793005UL + 1442695040888963407UL;
  return (seed >> 33) % count;
}

#define PICK(...) ((long[]){__VA_ARGS__})[draw(sizeof (long[]){__VA_ARGS__} / sizeof(long))]

void tick(void) {
  if (++steps > most_steps) siglongjmp(invalid, 1);
}

long within(long index, long length) {
  if (index < 0 || index >= length) siglongjmp(invalid, 1);
  return index;
}

void touch(const volatile void *address, unsigned long bytes) {
  char *start = (char *)address;
  if (start >= owned.start && start < owned.end && bytes <= (unsigned long)(owned.end - start)) return;
  for (struct block *b = blocks; b < blocks + arrays; b++) {
    long at = start - b->probed;
    if (at >= margin && at < block_bytes && bytes < block_bytes && at + (long)bytes <= block_bytes - margin) {
      if (at < b->low) b->low = at;
      if (at + (long)bytes > b->high) b->high = at + bytes;
      return;
    }
  }
  siglongjmp(invalid, 1);
}

static void own(void *start, unsigned long bytes) { owned.start = start, owned.end = owned.start + bytes; }

static void report(const char *fault) { printf("fault %d %d %s with %s\n", current_kernel, current_variant, fault, described); }

static void on_signal(int number) {
  if (probing) siglongjmp(invalid, 1);
  report(strsignal(number));
  _exit(3);
}

static void fill(const struct kernel *k, struct block *b, int indices, long n, int odd_values) {
  int bytes = indices ? sizeof(int) : k->bytes;
  for (long i = 0; i < block_bytes / bytes; i++) {
    long value = indices ? draw(n > 0 ? n : 1) : draw(23) - (k->real ? 5 : 0);
    double real = odd_values && value == 7 ? NAN : odd_values && value == 8 ? -0.0 : value * 0.3;
    if (indices || !k->real) memcpy(b->initial + i * bytes, &value, bytes);
    else if (bytes == 4) ((float *)b->initial)[i] = real;
    else ((double *)b->initial)[i] = real;
  }
}

// alike lets one NaN stand for another.
static int alike(const char *x, const char *y, long length, int real_bytes) {
  if (!real_bytes) return !memcmp(x, y, length);
  for (long i = 0; i < length; i += real_bytes) {
    int both_nan = real_bytes == 4 ? isnan(*(float *)(x + i)) && isnan(*(float *)(y + i))
                                   : isnan(*(double *)(x + i)) && isnan(*(double *)(y + i));
    if (memcmp(x + i, y + i, real_bytes) && !both_nan) return 0;
  }
  return 1;
}

// A place is where an array starts.
struct place { int block; long offset; };

static void aim(struct world *w, const struct place *places, char **starts) {
  void **pointers[arrays] = {&w->a, &w->b, &w->c, (void **)&w->x};
  for (int i = 0; i < arrays; i++) *pointers[i] = starts[places[i].block] + places[i].offset;
}

static void draw_world(const struct kernel *k, int number, struct world *w, struct place *places) {
  *w = (struct world){.own = own, .n = number < 3 ? number : PICK(-1, 1, 2, 3, 5, 7, 7, 16, 16, 33, 300)};
  w->m = PICK(0, 1, 2, 5, 5, 9, 9);
  w->ld = w->m + PICK(0, 0, 0, 2, -1, 1 - w->m, -w->m);
  w->k = PICK(-2, -1, 0, 0, 1, 1, 2, 3, 256);
  w->steps = PICK(0, 1, 2, 3, 3);
  for (int i = 0; i < arrays; i++) places[i] = (struct place){i, block_bytes / 4};
  if (k->may_overlap && number % 3 == 2) {
    int second = 1 + draw(k->bytes == sizeof(int) && !k->real ? 3 : 2), first = draw(second < 3 ? second : 1);
    places[second] = places[first];
    places[second].offset += k->bytes * PICK(0, 0, 1, -1, 2, -3, w->n, -w->n, w->n - 1, 1 - w->n, w->m, w->n * w->m - 1);
  } else if (k->may_overlap && number % 3 == 1) {
    w->twist = draw(twists);
  }
  int length = sprintf(described, "n=%ld m=%ld ld=%ld k=%ld steps=%ld twist=%d", w->n, w->m, w->ld, w->k, w->steps, w->twist);
  for (int i = 0; i < arrays; i++)
    if (places[i].block != i)
      sprintf(described + length, " %c=%c%+ld", "abcx"[i], "abcx"[places[i].block], (places[i].offset - block_bytes / 4) / k->bytes);
}

// probe runs the original, and reports whether that was valid.
static int probe(const struct kernel *k, struct world *w, const struct place *places) {
  char *starts[arrays];
  for (int i = 0; i < arrays; i++) {
    starts[i] = memcpy(blocks[i].probed, blocks[i].initial, block_bytes);
    blocks[i].low = blocks[i].high = block_bytes / 4;
  }
  owned.start = owned.end = 0, steps = 0;
  aim(w, places, starts);
  if (sigsetjmp(invalid, 1)) return probing = 0;
  probing = 1;
  for (int i = 0; i < arrays; i++) touch(starts[places[i].block] + places[i].offset, 0);
  k->probe(w);
  probing = 0;
  return 1;
}

// try_variant returns what went wrong, or 0.
static const char *try_variant(const struct kernel *k, struct world w, const struct world *want, const struct place *places, int at_end) {
  char *starts[arrays];
  long low[arrays], length[arrays];
  for (int i = 0; i < arrays; i++) {
    low[i] = blocks[i].low - (at_end ? margin : 0), length[i] = blocks[i].high - blocks[i].low + margin;
    starts[i] = blocks[i].tried + (at_end ? block_bytes - length[i] : 0) - low[i];
    memcpy(starts[i] + low[i], blocks[i].initial + low[i], length[i]);
  }
  aim(&w, places, starts);
  races = 0;
  k->variants[current_variant](&w);
  for (int i = 0; i < arrays; i++)
    if (!alike(starts[i] + low[i], blocks[i].probed + low[i], length[i], k->real && i < 3 ? k->bytes : 0)) return "other arrays";
  if (!alike((char *)w.out, (char *)want->out, sizeof w.out, sizeof(double))) return "other results";
  return races ? "a race" : 0;
}

// try_kernel counts the valid worlds in which a loop ran.
static int try_kernel(const struct kernel *k) {
  int ran = 0;
  unsigned long failed = 0;
  seed = 0;
  for (const char *c = k->name; *c; c++) seed = seed * 131 + *c;
  for (int number = 0; number < worlds; number++) {
    struct world w, want;
    struct place places[arrays];
    draw_world(k, number, &w, places);
    for (int i = number % 6 ? 3 : 0; i < arrays; i++) fill(k, &blocks[i], i == 3, w.n, number == 18);
    want = w;
    if (!probe(k, &want, places)) continue;
    ran += steps > 2;
    for (current_variant = 0; k->variants[current_variant]; current_variant++) {
      alarm(20);
      const char *fault = failed >> current_variant % 64 & 1 ? 0 : try_variant(k, w, &want, places, number % 4 != 3);
      if (fault) report(fault), failed |= 1UL << current_variant % 64;
    }
  }
  return ran;
}

int main(int argc, char **argv) {
  char *space = mmap(0, (2L * arrays + 1) * spacing, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  for (int i = 0; i < arrays; i++) {
    blocks[i] = (struct block){malloc(block_bytes), space + (2L * i + 1) * spacing, space + (2L * i + 2) * spacing};
    if (mprotect(blocks[i].probed, block_bytes, PROT_READ | PROT_WRITE) || mprotect(blocks[i].tried, block_bytes, PROT_READ | PROT_WRITE)) return 1;
  }
  int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGALRM};
  for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++) signal(signals[i], on_signal);
  setvbuf(stdout, 0, _IOLBF, 0);
  for (current_kernel = argc > 1 ? atoi(argv[1]) : 0; kernels[current_kernel].name; current_kernel++)
    printf("ran %d %d\n", current_kernel, try_kernel(&kernels[current_kernel]));
  return 0;
}
