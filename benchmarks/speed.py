"""Time and memory through each interface, as ratios to baselines measured in the same run."""

import compileall
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.common import NEXTFLOW, ROOT, print_table
from benchmarks.large_inputs import write_maf, write_mutect2
from benchmarks.page_times import page_times
from vafscope import __version__

VAFSCOPE = Path(sys.executable).with_name("vafscope")
IMAGE = f"localhost/vafscope:{__version__}"
TCGA = ROOT.parent / "shared/data/cohorts/tcga"
SIZES = (1000, 10_000, 100_000)
Rows = Iterator[list[object]]
# A forked child starts with its parent's peak memory, so commands are started from a small process.
_MEASURE = (
    "import resource, subprocess, sys, time; start = time.perf_counter(); "
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)"
)


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def cost(*command: object, repeats: int = 1) -> Cost:
    """The fastest of some runs."""
    # Baselines get the environment that a user's shell would give them.
    environment = {name: value for name, value in os.environ.items() if not name.endswith("NUM_THREADS")}
    runs = []
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True, env=environment
        )
        if done.returncode:
            sys.exit(done.stderr)
        runs.append(Cost(*map(float, done.stdout.split())))
    return min(runs)


def sheet(samples: int, size: int = 10_000) -> str:
    rows = "".join(f"s{number},{size}.{number % 10 if size == 10_000 else 0}.vcf.gz,0.8\n" for number in range(samples))
    Path(name := f"{samples}x{size}.csv").write_text("sample,vcf,purity\n" + rows)
    return name


def run_sheet(name: str, jobs: int = 1, repeats: int = 1) -> Cost:
    shutil.rmtree(f"out-{name}", ignore_errors=True)
    return cost(VAFSCOPE, "run", "--input", name, "--outdir", f"out-{name}", "--jobs", jobs, repeats=repeats)


def commands(baseline: float) -> None:
    stages = {
        "check-sheet": "--input {sheet}",
        "label": "{vcf} --truth {vcf} --output l.tsv",
        "extract": "{vcf} --output x.tsv",
        "purity-adjust": "{vcf} --purity 0.8 --output a.tsv",
        "featurize": "a.tsv --output f.json",
        "predict": "f.json --output p.json",
        "cluster": "a.tsv p.json --output m.tsv.gz --result r.json",
        "report": "r.json --mutations m.tsv.gz --outdir report",
        "tlsub-filter": "{vcf} --model mutect2 --output f.vcf.gz",
        "simulate": "--kind vcf --output s.vcf.gz --subclones 1 --mutation-rate {rate} --clonal-mutations {half}",
        "run": "--input {sheet} --outdir out",
        "run --model tume": "--input {sheet} --outdir out",
    }
    api = "import pandas, vafscope; vafscope.analyse(pandas.read_csv('x.tsv', sep='\\t'), 0.8).plot()._repr_svg_()"
    has_image = shutil.which("podman") and not subprocess.run(["podman", "image", "exists", IMAGE]).returncode
    table: dict[str, list[object]] = {}
    for size in SIZES:
        values = {"vcf": f"{size}.0.vcf.gz", "sheet": sheet(1, size), "rate": size / 90, "half": size // 2}
        lines = {name: [VAFSCOPE, *f"{name} {options}".format(**values).split()] for name, options in stages.items()}
        lines["Python API, with its import of pandas"] = [sys.executable, "-c", api]
        if has_image:
            lines["run, in the container"] = [
                "podman",
                "run",
                "--rm",
                "--user=0",
                "-v",
                f"{Path.cwd()}:/data",
                IMAGE,
                "vafscope",
                *lines["run"][1:],
            ]
        for name, line in lines.items():
            seconds = cost(*line, repeats=3).seconds
            table.setdefault(name, []).append(f"{seconds / baseline:.2f} ({seconds:.2f} s)")
        pipeline = cost(NEXTFLOW, "run", ROOT, "--input", values["sheet"], "--outdir", f"pipeline{size}")
        table.setdefault("nextflow run", []).append(f"{pipeline.seconds / baseline:.0f} ({pipeline.seconds:.0f} s)")
    print_table(
        ["Times `import pandas`", *(f"{size:,} mutations" for size in SIZES)], ([k, *v] for k, v in table.items())
    )


def _one_sample_rows(baseline: float) -> Rows:
    usage = cost(VAFSCOPE, "--help", repeats=7).seconds
    yield ["--help", f"{usage / baseline:.2f} x import pandas ({usage:.2f} s)"]
    one, more = run_sheet(sheet(1), repeats=7), run_sheet(sheet(21), repeats=7)
    yield ["One sample of 10,000 mutations", f"{one.seconds / baseline:.2f} x import pandas ({one.seconds:.2f} s)"]
    further = (more.seconds - one.seconds) / 20
    yield ["Each further sample", f"{further / baseline:.2f} x import pandas ({further:.3f} s)"]


def _large_file_rows() -> Rows:
    vcf = write_mutect2(Path("million.vcf.gz"), 10**6)
    query = cost("bcftools", "query", "-f", "%CHROM\t%POS\t%REF\t%ALT\t%FILTER[\t%AD]\n", "-o", "q.tsv", vcf, repeats=2)
    ours = cost(VAFSCOPE, "extract", vcf, "--output", "x.tsv", repeats=2)
    yield ["Reading a million records", f"{ours.seconds / query.seconds:.2f} x bcftools query ({ours.seconds:.1f} s)"]
    view = cost("bcftools", "view", "-o", "v.vcf", vcf, repeats=2)
    ours = cost(VAFSCOPE, "tlsub-filter", vcf, "--model", "mutect2", "--output", "f.vcf")
    yield [
        "Filtering a million calls",
        f"{ours.seconds / view.seconds:.2f} x bcftools view ({ours.seconds:.1f} s), {ours.megabytes:.0f} MB",
    ]
    write_mutect2(Path("5000000.0.vcf.gz"), 5 * 10**6)
    ours = run_sheet(sheet(1, 5 * 10**6))
    yield ["A genome of 5 million records", f"{ours.megabytes:.0f} MB ({ours.seconds:.0f} s)"]


def _exome_rows(baseline: float) -> Rows:
    tables = ("--input", TCGA / "sheet.csv", "--purity-table", TCGA / "absolute_purity.tsv")
    whole = cost(VAFSCOPE, "run", *tables, "--outdir", "tcga", "--jobs", 1).seconds
    each = whole / len(list(Path("tcga/samples").iterdir()))
    yield ["Each exome of TCGA, with its page", f"{each / baseline:.3f} x import pandas ({each:.3f} s)"]


def _cohort_rows() -> Rows:
    single, double = run_sheet(sheet(1000, 1000)), run_sheet(sheet(1000, 1000), jobs=2)
    yield [
        "1,000 samples of 1,000 mutations: two cores against one",
        f"{single.seconds / double.seconds:.2f} x as fast",
    ]
    many = run_sheet(sheet(10_000, 1000), jobs=2)
    yield ["10,000 against 1,000", f"{many.seconds / double.seconds:.1f} x ({many.seconds:.0f} s)"]
    yield ["10,000: largest process", f"{many.megabytes:.0f} MB"]
    page = Path(f"out-{sheet(10_000, 1000)}/report.html")
    yield ["10,000: the cohort's page", f"{page.stat().st_size / 1e6:.1f} MB"]
    yield ["10,000: in Chromium", ", ".join(f"{step} {seconds:.2f} s" for step, seconds in page_times(page).items())]


def _pipeline_rows() -> Rows:
    start, direct = cost(NEXTFLOW, "run", ROOT, "--help", repeats=2), run_sheet(sheet(300), jobs=2)
    pipeline = cost(NEXTFLOW, "run", ROOT, "--input", sheet(300), "--outdir", "pipeline")
    ratio = (pipeline.seconds - start.seconds) / direct.seconds
    yield ["300 samples under Nextflow, less its start", f"{ratio:.2f} x vafscope run ({pipeline.seconds:.0f} s)"]


def _growth_rows() -> Rows:
    """Two costs that must not grow with the square of the cohort."""
    names = [f"{cancer}{number}" for cancer in "AB" for number in range(100)]
    for cancer in "AB":
        write_maf(Path(f"{cancer}.maf.gz"), [f"{cancer}{number}" for number in range(400)], 150)
    seconds = []
    for order in (names, sorted(names, key=lambda name: int(name[1:]))):
        Path("mafs.csv").write_text("sample,vcf\n" + "".join(f"{name},{name[0]}.maf.gz\n" for name in order))
        seconds.append(run_sheet("mafs.csv").seconds)
    yield [
        "200 samples that alternate between two MAFs",
        f"{seconds[1] / seconds[0]:.2f} x in order ({seconds[1]:.0f} s)",
    ]

    seconds = []
    for samples in (1000, 10_000):
        names = [f"s{number}" for number in range(samples)]
        Path("purities.csv").write_text("sample,purity\n" + "".join(f"{name},0.8\n" for name in names))
        Path("many.csv").write_text("sample,vcf\n" + "".join(f"{name},A.maf.gz\n" for name in names))
        seconds.append(cost(VAFSCOPE, "check-sheet", "--input", "many.csv", "--purity-table", "purities.csv").seconds)
    yield ["Matching 10,000 purities", f"{seconds[1] / seconds[0]:.1f} x 1,000 ({seconds[1]:.1f} s)"]


def _training_rows(tumours: int = 2**21) -> Rows:
    from vafscope.models.evolution import load_model

    short, longer = (
        cost(VAFSCOPE, "train", "--tumours", size, "--jobs", 2, "--output", "m.onnx")
        for size in (2**18, 2**18 + tumours)
    )
    minutes = (short.seconds + (longer.seconds - short.seconds) * load_model().card.settings["tumours"] / tumours) / 60
    yield [
        f"Retraining on two cores, extrapolated from {tumours:,} tumours",
        f"{minutes:.0f} min, {longer.megabytes:.0f} MB",
    ]


def run() -> None:
    compileall.compile_dir(ROOT / "src", quiet=1)  # as pip does when it installs
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for size in SIZES:
            for seed in range(10 if size == 10_000 else 1):
                write_mutect2(Path(f"{size}.{seed}.vcf.gz"), size, seed)
        baseline = cost(sys.executable, "-c", "import pandas", repeats=7).seconds
        print(f"`import pandas` takes {baseline:.3f} s ({time.strftime('%Y-%m-%d')}).\n")
        parts = [_one_sample_rows(baseline), _exome_rows(baseline), _large_file_rows(), _cohort_rows()]
        parts += [_pipeline_rows(), _growth_rows(), _training_rows()]
        print_table(["Measure", "Result"], (row for part in parts for row in part))
        commands(baseline)
        os.chdir(ROOT)
