/* What a user's own driver allocates lies in one block, which can be compared and put back like any array. */
#include <string.h>
#include <sys/mman.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LOOPCAST_MOST_INPUT (4UL << 30)
/* Each allocation follows its size, and keeps malloc's alignment. */
#define LOOPCAST_PREFIX 16

static char *loopcast_input;
static size_t loopcast_input_bytes;
static int loopcast_building;

void *__real_malloc(size_t);
void *__real_calloc(size_t, size_t);
void *__real_realloc(void *, size_t);
void __real_free(void *);

static int loopcast_is_input(void *block) { return loopcast_input && (size_t)((char *)block - loopcast_input) < LOOPCAST_MOST_INPUT; }

void *__wrap_malloc(size_t bytes) {
  if (!loopcast_building) return __real_malloc(bytes);
  if (bytes > LOOPCAST_MOST_INPUT || loopcast_input_bytes + bytes + 2 * LOOPCAST_PREFIX > LOOPCAST_MOST_INPUT) return 0;
  char *block = loopcast_input + loopcast_input_bytes;
  memcpy(block, &bytes, sizeof bytes);
  loopcast_input_bytes += (bytes + 2 * LOOPCAST_PREFIX - 1) / LOOPCAST_PREFIX * LOOPCAST_PREFIX;
  return block + LOOPCAST_PREFIX;
}

void *__wrap_calloc(size_t count, size_t bytes) { return loopcast_building ? __wrap_malloc(count * bytes) : __real_calloc(count, bytes); }

void *__wrap_realloc(void *block, size_t bytes) {
  if (!loopcast_is_input(block)) return block ? __real_realloc(block, bytes) : __wrap_malloc(bytes);
  size_t old;
  memcpy(&old, (char *)block - LOOPCAST_PREFIX, sizeof old);
  void *moved = __wrap_malloc(bytes);
  return moved ? memcpy(moved, block, old < bytes ? old : bytes) : 0;
}

void __wrap_free(void *block) {
  if (!loopcast_is_input(block)) __real_free(block);
}

static void loopcast_start_building(void) {
  loopcast_input = (char *)mmap(0, LOOPCAST_MOST_INPUT, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  loopcast_building = 1;
}

static void loopcast_stop_building(void) {
  static const struct loopcast_field words[] = {{0, 8, 1, 'i'}, {0, 0, 0, 0}};
  struct loopcast_array all = {"the driver's memory", 8, words, 1, (long)loopcast_input_bytes / 8, loopcast_kept, 0, 0};
  loopcast_building = 0;
  loopcast_provide(all, loopcast_input);
}

#ifdef __cplusplus
}
#endif
