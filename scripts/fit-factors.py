#!/usr/bin/env python3
"""fit-factors.py WORK: fits the measured devices' files, and accelerators/internal/cpu/factors.json. rebuild-model.sh runs it.

WORK holds the unpacked timings. Each table is fitted only on the costs that its cause can move, since any other would take up noise.
"""

import csv
import gzip
import json
import math
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
TRAIN = TOP / "testdata" / "measured" / "train"
DEVICES = TOP / "accelerators" / "devices"
FACTORS = TOP / "accelerators" / "internal" / "cpu" / "factors.json"

# No compiler changes these costs.
HARDWARE = re.compile(r"crowded|past_|.*translation|cold_|exchanged|migrated|atomic_|scatter_|false_|prefetch_|chase|neighbour|swapping|surprise|learnt|chain_(?!memory)")
# These grow with the number of cores at work.
TEAM = re.compile(r"crowded|past_.*socket|exchanged|migrated|atomic_(moved|queued)|scatter_|false_|prefetch_|fork|barrier|reduce|dynamic|chunk")
# These are multiples of a device's launch time, which only a detected device has measured.
LAUNCHED = ("barrier", "reduce", "dynamic_start")
FORKS = ("fork", "fork_each_thread")
# No timed kernel has these costs, so a fit would only let them drift from those that scripts/time-constructs.py gave.
UNTIMED = ("declined", "library_lock", "library_state", "neighbour_line", "ordered", "shared_integer")

Row = dict[str, str]
Table = dict[str, float]


def kind_of(row: Row) -> str:
    if "-O0" in row["flags"]:
        return "unoptimised"
    if row["cc"] == "gcc":
        return "gcc" if "-O3" in row["flags"] else "gcc_light"
    return "clang"


def tuning_of(path: Path) -> Table:
    return {name: float(x) for name, x in re.findall(r"^  (\w+): (\S+)$", path.read_text(), re.MULTILINE)}


def ratio(top: Table, bottom: Table) -> Table:
    return {name: x / bottom[name] for name, x in top.items()}


def mean(first: Table, second: Table) -> Table:
    return {name: math.sqrt(x * second[name]) for name, x in first.items()}


def portable(tuning: Table) -> Table:
    """The tuning for a device whose launch time is right."""
    fork = sum(tuning[name] for name in FORKS) / len(FORKS)
    return {name: x / fork if name in LAUNCHED else x for name, x in tuning.items() if name not in FORKS}


def notable(table: Table) -> Table:
    return {name: float(f"{x:.2g}") for name, x in sorted(table.items()) if abs(math.log(x)) > 0.05 and name not in UNTIMED}


@dataclass
class Fitter:
    work: Path

    @property
    def loopcast(self) -> str:
        return str(self.work / "loopcast")

    def build_with(self, tables: dict[str, Table]) -> None:
        FACTORS.write_text(json.dumps({name: notable(table) for name, table in tables.items()}, indent=0, sort_keys=True) + "\n")
        subprocess.run(["go", "build", "-o", self.loopcast, "./cmd/loopcast"], cwd=TOP, check=True)

    def subset(self, whole: Path, label: str, keep: Callable[[Row], bool]) -> Path:
        """Makes a dataset of some of another's rows."""
        folder, table = self.work / f"{whole.name}-{label}", whole / "measurements.csv"
        folder.mkdir(exist_ok=True)
        if not (folder / "kernels").exists():
            (folder / "kernels").symlink_to((whole / "kernels").resolve())
        text = table.read_text() if table.exists() else gzip.decompress((whole / "measurements.csv.gz").read_bytes()).decode()
        reader = csv.DictReader(text.splitlines())
        with open(folder / "measurements.csv", "w", newline="") as file:
            writer = csv.DictWriter(file, reader.fieldnames or [])
            writer.writeheader()
            writer.writerows(row for row in reader if keep(row))
        return folder

    def of_kind(self, kind: str) -> list[Path]:
        return [self.subset(self.work / name, kind, lambda row: kind_of(row) == kind) for name in ("written", "generated")]

    def calibrate(self, datasets: list[Path], device: Path, name: str, *flags: str) -> Path:
        out = self.work / f"{name}.yaml"
        out.unlink(missing_ok=True)
        subprocess.run([self.loopcast, "calibrate", *map(str, datasets), "--device", str(device), "-o", str(out), *flags], check=True)
        return out

    def toolchain_tables(self, clang_rows: list[Path]) -> dict[str, Table]:
        """How zen3-2's tuning moves from its Clang rows to those of each other kind of toolchain, timed in the same rounds."""
        clang = self.calibrate(clang_rows, DEVICES / "zen3-2.yaml", "clang")
        only = ",".join(name for name in tuning_of(clang) if not HARDWARE.match(name))
        with ThreadPoolExecutor(2) as pool:
            jobs = {kind: pool.submit(self.calibrate, self.of_kind(kind), clang, kind, "--only", only) for kind in ("gcc", "gcc_light", "unoptimised")}
        return {kind: ratio(tuning_of(job.result()), tuning_of(clang)) for kind, job in jobs.items()}

    def started_from(self, device: Path, tuning: Table) -> Path:
        start, figures = self.work / f"start-{device.name}", device.read_text().split("calibration:")[0]
        start.write_text(figures + "tuning:\n" + "".join(f"  {name}: {x:.3g}\n" for name, x in tuning.items()))
        return start

    def device_tables(self) -> dict[str, Table]:
        """The default tuning, and how it moves with the kind of core and with the number of them."""
        zen3, zen1_file = tuning_of(DEVICES / "zen3-2.yaml"), self.work / "zen1" / "devices" / "zen1-2.yaml"
        zen1_file.write_text(self.calibrate([self.work / "zen1"], self.started_from(zen1_file, portable(zen3)), "zen1").read_text())
        zen = mean(portable(zen3), portable(tuning_of(zen1_file)))
        few = self.subset(TRAIN, "few", lambda row: row["device"] == "xeon-16" and int(row["threads"]) <= 2)
        core = self.calibrate([few], self.started_from(DEVICES / "xeon-16.yaml", zen3), "xeon-core")
        whole = self.calibrate([TRAIN], core, "xeon-whole", "--only", ",".join(filter(TEAM.match, zen3)))
        xeon = portable(tuning_of(core))
        return {"default": mean(zen, xeon), "xeon_over_zen": ratio(xeon, zen), "many_cores": ratio(portable(tuning_of(whole)), xeon)}


def main(work: Path) -> None:
    fitter = Fitter(work)
    tables = {"default": json.loads(FACTORS.read_text())["default"]}
    fitter.build_with(tables)
    clang_rows = fitter.of_kind("clang")
    timed = ",".join(name for device in ("zen3-2", "h100-sxm") for name in tuning_of(DEVICES / f"{device}.yaml") if name not in UNTIMED)
    subprocess.run([fitter.loopcast, "calibrate", "--fresh", "--only", timed, *map(str, [TRAIN, *clang_rows]), "-o", str(DEVICES)], check=True)
    tables |= fitter.toolchain_tables(clang_rows)
    fitter.build_with(tables)
    fitter.build_with(tables | fitter.device_tables())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
