#!/usr/bin/env python3
"""time-constructs.py LOOPCAST DEVICE [CC]: times what hand-written OpenMP costs here, beside the prediction.

DEVICE describes this machine ("loopcast devices detect"). It needs a quiet machine, and CC is gcc unless it is given.
Each row is the time of a function of testdata/openmp over that of a plainer one that does the same work.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "testdata" / "openmp"
ROUNDS = 5

# Each plain function, with those that are compared with it.
PAIRS = {
    "atomic_total.c": {"total_serial": ["total_atomic"]},
    "rand_in_loop.c": {"hits_serial": ["hits_threads", "hits_seeded"]},
    "false_sharing.c": {"area_padded": ["area_packed"], "area_reduced": ["area_padded"]},
    "one_trip_team.c": {"run_guarded": ["run_forked"]},
    "constructs.c": {
        "sum_plain": ["sum_atomic", "sum_critical", "sum_ordered", "sum_ordered_whole", "sum_packed"],
        "add_plain": ["add_atomic", "add_critical"],
        "draw_plain": ["draw_threads"],
        "step_plain": ["step_forked", "step_declined", "step_barrier", "step_nowait", "step_single"],
    },
}

DRIVER = """#include <stdio.h>
#include <stdlib.h>
#include <time.h>
%s;
static void *array(void) {
  float *block = aligned_alloc(4096, 1 << 26);
  for (int i = 0; i < 1 << 24; i++) block[i] = 1;
  return block;
}
int main(void) {
  %s
  struct timespec start, stop;
  for (int warm = 0; warm < 2; warm++) {
    timespec_get(&start, TIME_UTC);
    %s(%s);
    timespec_get(&stop, TIME_UTC);
  }
  printf("%%.9f\\n", stop.tv_sec - start.tv_sec + 1e-9 * (stop.tv_nsec - start.tv_nsec));
}
"""


def driver(text: str, function: str) -> str:
    """A program that calls a function at the sizes in its file's comment."""
    head = re.findall(rf"^\w+ {function}\(.*\)", text, re.MULTILINE)[0]
    sizes = dict(re.findall(r"(\w+)=(\d+)", text.split("loopcast: set")[1].split("\n")[0]))
    parameters = [re.findall(r"(\*?)(\w+)$", part.strip())[0] for part in head.split("(")[1].rstrip(")").split(",")]
    arrays = " ".join(f"void *{name} = array();" for star, name in parameters if star)
    return DRIVER % (head, arrays, function, ", ".join(name if star else sizes.get(name, "0.5") for star, name in parameters))


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def measured(path: Path, function: str, compiler: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        main, program = Path(folder, "main.c"), Path(folder, "program")
        main.write_text(driver(path.read_text(), function))
        output(compiler, "-O3", "-march=native", "-fopenmp", path, main, "-o", program, "-lm")
        return statistics.median(float(output(program)) for _ in range(ROUNDS))


def predicted(loopcast: str, device: str, path: Path, function: str, compiler: str) -> float:
    answer = output(loopcast, "predict", path, "--function", function, "--device", device, "--cc", compiler, "--format", "json")
    return float(json.loads(answer)["seconds"])


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    loopcast, device, compiler = [*sys.argv[1:], "gcc"][:3]
    print(f"{'function':20}{'against':14}{'measured':>9}{'predicted':>10}{'seconds':>10}{'predicted':>10}")
    for name, groups in PAIRS.items():
        for plain, others in groups.items():
            path = FOLDER / name
            timed, expected = measured(path, plain, compiler), predicted(loopcast, device, path, plain, compiler)
            for function in others:
                seconds, guess = measured(path, function, compiler), predicted(loopcast, device, path, function, compiler)
                print(f"{function:20}{plain:14}{seconds / timed:9.2f}{guess / expected:10.2f}{seconds:10.4f}{guess:10.4f}", flush=True)


if __name__ == "__main__":
    main()
