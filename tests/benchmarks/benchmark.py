#!/usr/bin/env python3
"""Measures rdmascope beside trace-cmd, KernelShark and grep in one run, and prints a Markdown table."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import shapes

HERE = Path(__file__).resolve().parent
DATA = HERE.parent / "data"
PARTS = ["import", "v6", "text", "window", "report", "decode", "hfi1", "shapes", "scale"]
Command = list[str | Path]


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def measure(command: Command, runs: int = 1, output: Path = Path(os.devnull)) -> Cost:
    """The quickest of the runs."""
    costs = []
    for _ in range(runs):
        with output.open("wb") as sink, tempfile.NamedTemporaryFile("r") as peak:
            start = time.monotonic()
            timed: Command = ["time", "-f", "%M", "-o", peak.name, *command]
            subprocess.run(timed, stdout=sink, stderr=subprocess.DEVNULL, check=True)
            costs.append(Cost(time.monotonic() - start, int(peak.read()) / 1024))
    return min(costs)


def row(what: str, ours: object, beside: object = "", result: str = "") -> None:
    print(f"| {what} | {ours} | {beside} | {result} |", flush=True)


def faster(ours: float, peer: float) -> str:
    return f"{peer / ours:.1f} times faster" if ours <= peer else f"{ours / peer:.1f} times slower"


class Benchmark:
    def __init__(self, programs: Path, trace: Path | None, folder: Path, runs: int) -> None:
        self.programs, self.folder, self.runs = programs, folder, runs
        self.rdmascope = programs / "rdmascope"
        self.stored = folder / "trace.rdmadb"
        self.trace = trace or self.repeated(DATA / "healthy/healthy-v3-6.12.dat", 942)

    def repeated(self, recording: Path, copies: int) -> Path:
        made = self.folder / f"{copies}-{recording.name}"
        subprocess.run([HERE / "repeat-trace", recording, str(copies), made], check=True)
        return made

    def importing(self, path: Path, runs: int = 0, into: Path | None = None) -> Cost:
        return measure([self.rdmascope, "import", path, "-o", into or self.other], runs or self.runs)

    def imported(self) -> Path:
        if not self.stored.exists():
            self.importing(self.trace, 1, self.stored)
        return self.stored

    def events_in(self, stored: Path) -> int:
        sql = "SELECT sum(events) AS n FROM sources"
        found = subprocess.check_output([self.rdmascope, "query", stored, "--sql", sql, "--format", "json"])
        return int(json.loads(found)[0]["n"])

    def show_window(self, stored: Path, peer: Cost | None) -> None:
        figures = json.loads(subprocess.check_output([self.programs / "window_benchmark", stored]))
        opening = figures["first_frame"]["ms"]
        ours = f"{opening:.0f} ms, after a start of {figures['start_up_ms']:.0f} ms"
        beside = (f"KernelShark's load: {peer}", faster(opening / 1000, peer.seconds)) if peer else ()
        row("open the .rdmadb, to the first frame", ours, *beside)
        worst = max(figures["frames"]["zooms"], key=lambda zoom: zoom["p95_ratio"])
        row("pan or zoom frame, p95, at the worst zoom", f"{worst['p95_ms']:.1f} ms",
            f"empty plot: {worst['empty_plot']['p95_ms']:.1f} ms", f"{worst['p95_ratio']:.1f} times")
        for name, view in figures["views"].items():
            slowest = [max((step["ms"] for step in view[kind].values()), default=None) for kind in ("sort", "filter")]
            times = ", ".join("none" if ms is None else f"{ms:.0f} ms" for ms in [view["open"]["ms"], *slowest])
            row(f"{name}: open, slowest sort, slowest filter", times)
        row("longest stall of the UI thread", f"{figures['longest_stall_ms']:.0f} ms")

    @property
    def other(self) -> Path:
        return self.folder / "other.rdmadb"

    @cached_property
    def ours(self) -> Cost:
        return self.importing(self.trace, into=self.stored)

    @cached_property
    def printing(self) -> Cost:
        return measure(["trace-cmd", "report", "-i", self.trace])

    @cached_property
    def kshark(self) -> Path:
        flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "libkshark"], text=True).split()
        subprocess.run(["cc", HERE / "kshark_load.c", "-o", self.folder / "kshark_load", *flags], check=True)
        return self.folder / "kshark_load"

    @cached_property
    def loading(self) -> Cost:
        return measure([self.kshark, self.trace])

    def part_import(self) -> None:
        ours = self.ours
        what = f"import {self.events_in(self.stored):,} events"
        row(what, ours, f"trace-cmd report: {self.printing}", faster(ours.seconds, self.printing.seconds))
        row("", "", f"KernelShark's load: {self.loading}", faster(ours.seconds, self.loading.seconds))
        size, original = self.stored.stat().st_size / 1e6, self.trace.stat().st_size / 1e6
        row("size of the .rdmadb", f"{size:.1f} MB", f".dat: {original:.1f} MB", f"{size / original:.1f} times")

    def part_v6(self) -> None:
        copy = self.folder / "v6.dat"
        measure(["trace-cmd", "convert", "-i", self.trace, "-o", copy, "--file-version", "6", "--compression", "none"])
        ours, printing = self.importing(copy), measure(["trace-cmd", "report", "-i", copy])
        loading = measure([self.kshark, copy], self.runs)
        row("import a version 6 copy", ours, f"trace-cmd report: {printing}", faster(ours.seconds, printing.seconds))
        row("", "", f"KernelShark's load: {loading}", faster(ours.seconds, loading.seconds))
        copy.unlink()

    def part_text(self) -> None:
        text = self.folder / "trace.txt"
        measure(["trace-cmd", "report", "-i", self.trace], output=text)
        ours = self.importing(text)
        what = f"import it as text ({text.stat().st_size / 1e6:.0f} MB)"
        row(what, ours, f"trace-cmd report: {self.printing}", faster(ours.seconds, self.printing.seconds))
        text.unlink()

    def part_window(self) -> None:
        self.show_window(self.imported(), self.loading)

    def part_report(self) -> None:
        for ending in ("html", "pdf"):
            report = self.folder / f"report.{ending}"
            cost = measure([self.rdmascope, "report", self.imported(), "-o", report], self.runs)
            row(f"report as {ending}", cost, "", f"{report.stat().st_size / 1e6:.2f} MB")

    def part_decode(self) -> None:
        log, result = self.folder / "syslog", self.folder / "decoded"
        with log.open("w") as out:
            out.writelines(shapes.syslog(200))
        ours = measure([self.rdmascope, "decode", log], self.runs, result)
        peer = measure(["grep", "-E", "nvme|iser|rdma|mlx[45]|status", log], self.runs, result)
        row("decode 200 MB of syslog", ours, f"grep -E: {peer}", f"{log.stat().st_size / 1e6 / ours.seconds:.0f} MB/s")
        row("start decode", f"{measure([self.rdmascope, 'decode', '--wc', '12'], 10).seconds * 1000:.0f} ms")
        log.unlink()

    def part_hfi1(self) -> None:
        ours = self.importing(self.repeated(DATA / "constructed/hfi1.dat", 855))
        events, seconds = self.events_in(self.other), self.ours.seconds
        share = events / ours.seconds / (self.events_in(self.stored) / seconds)
        row(f"import {events:,} hfi1 events", ours, "", f"{share:.2f} of the RPC trace's events a second")

    def part_shapes(self) -> None:
        text = self.folder / "shape.txt"
        for name, lines in shapes.SHAPES.items():
            with text.open("w") as out:
                out.writelines(lines())
            ours, size = self.importing(text, 1), text.stat().st_size / 1e6
            row(f"import: {name} ({size:.0f} MB of text)", ours, "", f"{size / ours.seconds:.0f} MB/s")
        text.unlink()

    def part_scale(self) -> None:
        ours = self.importing(self.repeated(self.trace, 13), 1)
        ratio = f"{ours.seconds / self.ours.seconds:.1f} times as long"
        row(f"import {self.events_in(self.other):,} events", ours, f"one thirteenth of them: {self.ours}", ratio)
        self.show_window(self.other, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", type=Path, nargs="?", help="default: a test recording repeated to 7.6 million events")
    parser.add_argument("--bin", type=Path, required=True, help="the folder with the built programs")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS[:-2], help="default: all but the last two")
    parser.add_argument("--runs", type=int, default=3, help="runs of each quick command; the quickest counts")
    options = parser.parse_args()
    os.environ.update(RDMASCOPE_CACHE_MIB="0", QT_QPA_PLATFORM="offscreen")
    print("| what | rdmascope | beside | result |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        benchmark = Benchmark(options.bin, options.trace, Path(folder), options.runs)
        for part in options.parts:
            getattr(benchmark, f"part_{part}")()


if __name__ == "__main__":
    main()
