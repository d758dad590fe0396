#!/usr/bin/env python3
"""time-patches.py LOOPCAST DEVICE KERNEL...: times the kernels of testdata/pays as written, patched, and under Polly.

DEVICE describes this machine ("loopcast devices detect"). It needs gcc, clang-19 and a quiet machine.
It prints speed-ups over "gcc -O3 -march=native", on one thread and on all, and fails if a patch changes a bit of a result.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

# Whether a compiler fuses a multiplication and an addition depends on how the code is written.
EXACT = ["gcc", "-O2", "-march=native", "-fopenmp", "-ffp-contract=off"]
GCC = ["gcc", "-O3", "-march=native", "-fopenmp"]
POLLY = ["clang-19", "-O3", "-march=native", "-mllvm", "-polly"]
POLLY_THREADS = ["-mllvm", "-polly-parallel", "-lgomp"]

DRIVER = """#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define FILL(a, length) for (long e = 0; e < (length); e++) a[e] = (int)((seed = seed * 1664525u + 1) >> 20) %% 9 - 4
#define HASH(a, length) for (size_t e = 0; e < (length) * sizeof *a; e++) hash = hash * 31 + ((unsigned char *)a)[e]
%s;
int main(int argc, char **argv) {
  unsigned seed = 1, hash = 0;
  struct timespec start, stop;
  %s
  timespec_get(&start, TIME_UTC);
  kernel(%s);
  timespec_get(&stop, TIME_UTC);
  if (argc > 1) { %s }
  printf("%%f %%u\\n", stop.tv_sec - start.tv_sec + 1e-9 * (stop.tv_nsec - start.tv_nsec), hash);
}
"""


def settings(text: str, label: str) -> dict[str, str]:
    line = text.split(label)[1].split("\n")[0]
    return dict(re.findall(r"(\w+)=(\S+)", line))


def driver(text: str) -> str:
    """A program that calls a kernel at the sizes in its comments."""
    head = re.findall(r"void kernel\(.*\)", text)[0]
    element = re.findall(r"(\w+) \*", head)[0]
    sizes, lengths = settings(text, "loopcast: set"), settings(text, "lengths:")
    setup = [f"const long {name} = {size};" for name, size in sizes.items()]
    setup += [f"{element} *{name} = malloc(({n}) * sizeof *{name}); FILL({name}, {n});" for name, n in lengths.items()]
    hashes = " ".join(f"HASH({name}, {n});" for name, n in lengths.items())
    return DRIVER % (head, "\n".join(setup), ", ".join([*sizes, *lengths]), hashes)


def outputs(source: Path, compiler: list[str], threads: int, runs: int, *arguments: str) -> list[list[str]]:
    command = [compiler[0], source.name, "main.c", *compiler[1:], "-w", "-o", "program"]
    subprocess.run(command, cwd=source.parent, check=True)
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
    program = [str(source.parent / "program"), *arguments]
    return [subprocess.check_output(program, env=environment, text=True).split() for _ in range(runs)]


def seconds(source: Path, compiler: list[str], threads: int) -> float:
    return min(float(output[0]) for output in outputs(source, compiler, threads, 3))


def checksum(source: Path, threads: int) -> str:
    return outputs(source, EXACT, threads, 1, "hash")[0][1]


def speedups(loopcast: str, device: str, text: str, folder: Path) -> list[float]:
    """Those of the patch and of Polly on one thread, then on all."""
    original, patched = folder / "original.c", folder / "patched.c"
    original.write_text(text)
    (folder / "main.c").write_text(driver(text))
    base, want, found = seconds(original, GCC, 1), checksum(original, 1), []
    for threads, polly in ((1, POLLY), (os.cpu_count() or 1, POLLY + POLLY_THREADS)):
        patched.write_text(text)
        advise = [loopcast, "advise", str(patched), "--device", device, "--threads", str(threads), "--write"]
        subprocess.run(advise, capture_output=True, check=True)
        if patched.read_text() == text:
            found.append(1.0)
        elif checksum(patched, threads) == want:
            found.append(base / seconds(patched, GCC, threads))
        else:
            sys.exit(f"this patch changes the result:\n{patched.read_text()}")
        found.append(base / seconds(original, polly, threads))
    return found


def show(label: str, cells: list[float]) -> None:
    print(f"{label:20}" + "".join(f"{cell:12.2f}" for cell in cells), flush=True)


def main(loopcast: str, device: str, *kernels: str) -> None:
    print(f"{'':20}{'patch, one':>12}{'Polly, one':>12}{'patch, all':>12}{'Polly, all':>12}")
    rows = []
    for path in map(Path, kernels):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(speedups(loopcast, device, path.read_text(), Path(folder)))
        show(path.stem, rows[-1])
    show("geometric mean", [statistics.geometric_mean(column) for column in zip(*rows)])


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
