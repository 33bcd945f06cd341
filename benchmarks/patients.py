"""A patient's clones and tree: on other groups' patients beside the peers, on our own, and their cost."""

import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
import pysam
from threadpoolctl import threadpool_limits

from benchmarks.accuracy import DATA
from benchmarks.common import print_table
from benchmarks.speed import VAFSCOPE, cost
from vafscope.assay.counts import Counts
from vafscope.clones.joint import JointFit, fit_jointly
from vafscope.clones.priors import Stated
from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.core.patient import TAIL
from vafscope.core.quantities import INTERVAL, SPREADS_TO_THE_END
from vafscope.read.alignments import MIN_BASE_QUALITY, MIN_MAPPING_QUALITY, count_reads
from vafscope.simulate.patients import PatientDesign, SimulatedPatient, simulate_patient
from vafscope.simulate.sequencing import Sequencing
from vafscope.support.arrays import Floats

SETS = ("chess", "chess_separate", "chess_large", "tracerx", "pairtree", "ball", "mixing")
_SCORER = DATA.parent.parent / "tools/score_clones.py"
_SCORES = ("count_error", "fraction_error", "relation_error", "tail_in_clones")
Rows = Iterator[list[object]]


def joint_counts(patient: SimulatedPatient) -> Counts:
    def column(name: str, absent: int) -> np.ndarray:
        table = np.full(patient.listed.T.shape, absent)
        table[patient.listed.T] = np.concatenate([getattr(biopsy, name) for biopsy in patient.biopsies])
        return table.T

    reads, copies = (column("alt_reads", 0), column("depth", UNKNOWN)), (column("total_cn", 2), column("minor_cn", 1))
    return Counts.of(*reads, *copies)


def fitted(patient: SimulatedPatient, purities: Floats) -> JointFit:
    return fit_jointly(patient.sites, joint_counts(patient), list(map(Stated, purities)), purities)


def counterparts(patient: SimulatedPatient, fit: JointFit) -> dict[int, int]:
    """For each fitted clone that shares most of its mutations with a true one, both ways, that true clone."""
    table = np.zeros((len(patient.parents) + 1, len(fit.fractions) + 1))
    np.add.at(table, (patient.clone, fit.clone), 1)
    mutual = (table > table.sum(axis=0) / 2) & (table > table.sum(axis=1, keepdims=True) / 2)
    return {found: true for true, found in np.argwhere(mutual[:TAIL, :TAIL]).tolist()}


def _edges(patient: SimulatedPatient, fit: JointFit, true_of: dict[int, int]) -> Iterator[tuple[float, bool]]:
    """The support of each possible edge, and whether it is right. Clones that were not found are passed over."""
    for found, true in true_of.items():
        ancestor = patient.parents[true]
        while ancestor >= 0 and ancestor not in true_of.values():
            ancestor = patient.parents[ancestor]
        yield from ((fit.tree.support[found, parent], true_of[parent] == ancestor) for parent in true_of if found)


def _calibration_rows(patients: int = 300) -> Rows:
    cases = {
        "called jointly": (PatientDesign(), 0.0),
        "called apart": (PatientDesign(called_apart=True), 0.0),
        "purities 15% wrong": (PatientDesign(), 0.15),
        "no tails": (PatientDesign(mutation_rate=0), 0.0),
        "no tails, aneuploid": (PatientDesign(mutation_rate=0, aneuploid=True), 0.0),
    }
    for name, (design, error) in cases.items():
        rng, covered, edges, found = np.random.default_rng(71), list[bool](), [], []
        for _ in range(patients):
            biopsies, purity = int(rng.integers(2, 7)), rng.uniform(0.5, 0.85)
            sequencing = Sequencing(float(rng.choice([60, 100, 200])), purity, min_vaf=0.04)
            patient = simulate_patient(rng, replace(design, biopsies=biopsies), sequencing)
            fit = fitted(patient, purity * (1 + error * rng.choice([-1, 1], biopsies)))
            true_of = counterparts(patient, fit)
            truth, rows = patient.fractions[list(true_of.values())], list(true_of)
            inside = np.abs(fit.fractions[rows] - truth) <= SPREADS_TO_THE_END * fit.spreads[rows]
            # A clone that is absent or fills a biopsy is nearly always covered, and would flatter the figure.
            covered += inside[(truth > 0) & (truth < 0.9999)].tolist()
            edges += _edges(patient, fit, true_of)
            found.append(len(true_of) / len(patient.parents))
        support, right = np.array(edges).T
        bands = (right[(support >= low) & (support < high)] for low, high in ((0.8, 0.97), (0.97, 2)))
        yield [
            name,
            float(np.mean(found)),
            float(np.mean(covered)),
            *(f"{each.mean():.2f} of {len(each)}" for each in bands),
        ]


def _outside_rows(folder: Path) -> Rows:
    for name in SETS:
        data = DATA.parent / "patients" / name
        cost(VAFSCOPE, "run", "--input", data / "sheet.csv", "--outdir", folder / name)
        scored = subprocess.run(
            [sys.executable, _SCORER, data, folder / name], capture_output=True, text=True, check=True
        )
        header, *lines = (line.split("\t") for line in scored.stdout.splitlines())
        means = [dict(zip(header, line, strict=True)) for line in lines[-3:]]
        yield [name, *(" / ".join(row[score] for row in means) if means[0][score] else "" for score in _SCORES)]


def time_fit(mutations: int, biopsies: int) -> float:
    """Seconds, for a patient with tails and five clones whose trunk holds a third of the mutations."""
    rng = np.random.default_rng(72)
    design = PatientDesign(biopsies, 5, mutations / (25 * biopsies), mutations // 3)
    patient = simulate_patient(rng, design, Sequencing(100, 0.7, min_vaf=0.04))
    chosen = np.sort(rng.choice(len(patient.sites), mutations, replace=False))
    sites, counts = patient.sites[chosen], joint_counts(patient)[chosen]
    with threadpool_limits(1):
        start = time.process_time()
        fit_jointly(sites, counts, [Stated(0.7)] * biopsies, np.full(biopsies, 0.7))
    return time.process_time() - start


def _fit_cost_rows(folder: Path, baseline: float) -> Rows:
    for mutations, biopsies in ((1500, 5), (15_000, 6), (50_000, 6), (5000, 30)):
        timed = f"open('{folder}/seconds', 'w').write(str(time_fit({mutations}, {biopsies})))"
        code = f"from benchmarks.patients import time_fit; {timed}"
        megabytes = cost(sys.executable, "-c", code).megabytes
        seconds = float((folder / "seconds").read_text())
        yield [f"{mutations:,} x {biopsies}", f"{seconds / baseline:.1f} ({seconds:.2f} s)", f"{megabytes:.0f} MB"]


def write_reads(folder: Path, sites: int, depth: int) -> Mutations:
    """reads.bam and reference.fa: paired reads around mutations 3 kb apart, with duplicates and poor bases."""
    rng, length, spacing = np.random.default_rng(73), 100, 3000
    genome = rng.integers(0, 4, (sites + 1) * spacing)
    letters = np.frombuffer(b"ACGT", np.uint8)
    (folder / "reference.fa").write_text(f">chr1\n{letters[genome].tobytes().decode()}\n")
    places = (np.arange(sites) + 1) * spacing - 500
    mutated = genome.copy()
    mutated[places] = (genome[places] + 1) % 4
    records = []
    for place, vaf in zip(places.tolist(), rng.uniform(0, 0.5, sites), strict=True):
        for pair, start in enumerate(rng.integers(place - 400, place + 100, depth * 5 // 2).tolist()):
            starts, source = (start, start + int(rng.integers(50, 300))), mutated if rng.random() < vaf else genome
            marks, quality = 1024 * (rng.random() < 0.05), rng.choice([60, 10], p=[0.95, 0.05])
            for own, other, flag in ((*starts, 99), (*starts[::-1], 147)):
                bases = letters[source[own : own + length]].tobytes().decode()
                scores = np.where(rng.random(length) < 0.03, 35, 70).astype(np.uint8).tobytes().decode()
                span = (starts[1] + length - starts[0]) * (1 if flag == 99 else -1)
                fields = (
                    f"r{place}.{pair}",
                    flag + marks,
                    "chr1",
                    own + 1,
                    quality,
                    f"{length}M",
                    "=",
                    other + 1,
                    span,
                )
                records.append((own, "\t".join(map(str, (*fields, bases, scores)))))
    header = pysam.AlignmentHeader.from_references(["chr1"], [len(genome)])
    with pysam.AlignmentFile(str(folder / "reads.bam"), "wb", header=header) as reads:
        for _, line in sorted(records):
            reads.write(pysam.AlignedSegment.fromstring(line, header))
    pysam.index(str(folder / "reads.bam"))
    (folder / "sites.txt").write_text("".join(f"chr1\t{place + 1}\n" for place in places))
    ref, alt = (texts(list(letters[source[places]].tobytes().decode())) for source in (genome, mutated))
    return Mutations.build(places * 0, places * 0, chrom=texts(["1"] * sites), pos=places + 1, ref=ref, alt=alt)


def samtools_counts(folder: Path, sites: Mutations) -> np.ndarray:
    thresholds = ("-B", "-A", "-q", str(MIN_MAPPING_QUALITY), "-Q", str(MIN_BASE_QUALITY))
    command = ["samtools", "mpileup", *thresholds, "--no-output-ends", "-l", "sites.txt", "reads.bam"]
    lines = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.splitlines()
    bases = [line.split("\t")[4].upper() for line in lines]
    return np.array([(column.count(alt), len(column)) for column, alt in zip(bases, sites.alt, strict=True)]).T


def _read_count_rows(folder: Path) -> Rows:
    """htslib reads from the start of a 16 kb window, so close sites unpack the same reads again."""
    every = write_reads(folder, 3000, 100)
    agreeing = (count_reads(folder / "reads.bam", None, every) == samtools_counts(folder, every)).all(axis=0)
    for name, sites in (("3,000, 3 kb apart", every), ("500, 18 kb apart", every[::6])):
        (folder / "sites.txt").write_text("".join(f"chr1\t{place}\n" for place in sites.pos))
        files = ("-f", folder / "reference.fa", "-R", folder / "sites.txt", "-o", folder / "out.vcf")
        theirs = cost("bcftools", "mpileup", "-a", "AD", *files, folder / "reads.bam", repeats=2).seconds
        counts = (partial(count_reads, folder / "reads.bam", None, sites, threads) for threads in (1, 2))
        yield [name, float(agreeing.mean()), *(min(repeat(count, number=1, repeat=2)) / theirs for count in counts)]


def run() -> None:
    header = [
        "Our patients",
        "Clones found",
        f"{np.ptp(INTERVAL):.0%} coverage",
        "Right at support 0.8 to 0.97",
        "Above",
    ]
    print_table(header, _calibration_rows())
    with TemporaryDirectory() as name:
        folder, baseline = Path(name), cost(sys.executable, "-c", "import pandas", repeats=5).seconds
        print_table(["Ours / best peer / oracle", *_SCORES], _outside_rows(folder))
        print_table(["Mutations x biopsies", "Times `import pandas`", "Memory"], _fit_cost_rows(folder, baseline))
        print_table(
            ["Sites at 100x", "Equal to samtools", "Time over bcftools mpileup", "On two cores"],
            _read_count_rows(folder),
        )
