/* Times this machine: probe CORES BYTES, where BYTES is well past its caches. Each line is a name and a number. */
#define _DEFAULT_SOURCE
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Compilers prefer 256 bits even where there are 512. */
#ifdef __AVX__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif
typedef double vector __attribute__((vector_size(VECTOR_BYTES)));

static volatile double sink, factor = 0.999999;
static volatile uint64_t seed = 3;
static double *memory;
static long length;

/* Each test returns the work that it did. */
static double cycles(int threads) {
  enum { STEPS = 1 << 23 };
  uint64_t x = seed, y = seed;
  /* Two operations of one cycle each, which neither the compiler nor the processor can merge. */
#pragma GCC unroll 16
  for (long i = 0; i < STEPS; i++) {
    x += y;
    __asm__ volatile("" : "+r"(x));
    x ^= y;
    __asm__ volatile("" : "+r"(x));
  }
  sink = (double)(x + (uint64_t)threads);
  return 2.0 * STEPS;
}

static double flops(int threads) {
  enum { CHAINS = 12, STEPS = 1 << 21 };
#pragma omp parallel num_threads(threads)
  {
    vector sums[CHAINS], zero = {0}, scale = zero + factor, step = zero + factor / 2;
    for (int k = 0; k < CHAINS; k++) sums[k] = zero + (double)k;
    for (long i = 0; i < STEPS; i++) {
#pragma GCC unroll 12
      for (int k = 0; k < CHAINS; k++) sums[k] = sums[k] * scale + step;
    }
    for (int k = 0; k < CHAINS; k++) zero += sums[k];
    for (unsigned k = 0; k < VECTOR_BYTES / 8; k++) sink = zero[k];
  }
  return 2.0 * CHAINS * STEPS * (VECTOR_BYTES / 8) * threads;
}

static double bytes(int threads) {
  double *data = memory, scale = factor;
#pragma omp parallel for num_threads(threads)
  for (long i = 0; i < length; i++) data[i] = data[i] * scale + 1;
  return 16.0 * (double)length;
}

static double forks(int threads) {
  enum { REGIONS = 2000 };
  for (int i = 0; i < REGIONS; i++) {
#pragma omp parallel num_threads(threads)
    __asm__ volatile("" ::: "memory");
  }
  return REGIONS;
}

/* Each line's address depends on the load before it. */
static double loads(int threads) {
  enum { STEPS = 1 << 18 };
  uint64_t state = seed += (uint64_t)threads;
  for (long i = 0; i < STEPS; i++) state = state * 6364136223846793005u + 1 + (memory[(state >> 32) * (uint64_t)length >> 32] < 0);
  sink = (double)state;
  return STEPS;
}

static double best_rate(double (*test)(int), int threads) {
  double best = 0;
  for (int i = 0; i < 7; i++) {
    double began = omp_get_wtime(), rate = test(threads);
    if ((rate /= omp_get_wtime() - began) > best) best = rate;
  }
  return best;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  length = atol(argv[2]) / 8;
  memory = mmap(NULL, (size_t)length * 8, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return 2;
#ifdef MADV_HUGEPAGE
  /* The latency is that of memory, not of page tables. */
  madvise(memory, (size_t)length * 8, MADV_HUGEPAGE);
#endif
  int cores = atoi(argv[1]);
  printf("vector %d\nclock %g\n", VECTOR_BYTES * 8, best_rate(cycles, 1));
  printf("core_fp64 %g\n", best_rate(flops, 1));
  printf("bandwidth %g\n", best_rate(bytes, cores));
  printf("core_bandwidth %g\n", best_rate(bytes, 1));
  printf("launch %g\n", 1 / best_rate(forks, cores));
  printf("latency %g\n", 1 / best_rate(loads, 1));
  return 0;
}
