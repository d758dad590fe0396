/* Says where target regions run: "gpu", "other" for a device that is no GPU, or "host". */
#include <omp.h>
#include <stdio.h>

#pragma omp declare target
int yes(void) { return 1; }
#pragma omp declare variant(yes) match(device = {kind(gpu)})
int is_gpu(void) { return 0; }
#pragma omp end declare target

int main(void) {
  int on_host = 1, on_gpu = 0;
#pragma omp target map(from : on_host, on_gpu)
  {
    on_host = omp_is_initial_device();
    on_gpu = is_gpu();
  }
  puts(on_host ? "host" : on_gpu ? "gpu" : "other");
  return 0;
}
