"""Purities, clones and cell fractions: on other groups' biopsies beside PyClone-VI, in real cohorts, and their cost."""

import io
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import vafscope
from benchmarks.accuracy import DATA
from benchmarks.cohorts import COHORTS, analysed, tcga
from benchmarks.common import adjusted, print_table
from benchmarks.speed import VAFSCOPE, cost
from vafscope.clones.stage import cluster
from vafscope.core.patient import Patient
from vafscope.core.samples import TumourFacts
from vafscope.run.sample import Settings, featurized, predicted
from vafscope.simulate.calls import Genome, TrueMutations, sequence_tumour
from vafscope.simulate.sequencing import Sequencing
from vafscope.store.patient_files import read_patient
from vafscope.support.arrays import Floats

BIOPSIES = DATA.parent / "biopsies"
SETS = ("trunks", "mixtures", "smchet", "simclone", "gains", "spatial", "cinner", "panels", "exome_trunks")
_SCORER = DATA.parent.parent / "tools/score_biopsies.py"
_SCORES = ("fraction_error", "gross", "covered", "found", "extra", "purity_error")
REAL_PATIENTS = {
    "AML31": {"primary_alldna": 0.907, "relapse_alldna": 0.364},
    "CRUK0001": {"R1": 0.21, "R2": 0.14, "R3": 0.11},
}
Rows = Iterator[list[object]]


def scores(name: str, folder: Path, with_purities: bool = True) -> pd.DataFrame:
    """A row for vafscope, and one for each peer."""
    home, sheet = BIOPSIES / name, pd.read_csv(BIOPSIES / name / "sheet.csv", dtype=str)
    for column in {"vcf", "segments"} & set(sheet):
        sheet[column] = sheet[column].map(lambda file: str(home / file), na_action="ignore")
    sheet.drop(columns=[] if with_purities else "purity").to_csv(folder / "sheet.csv", index=False)
    cost(VAFSCOPE, "run", "--input", folder / "sheet.csv", "--outdir", folder / "out", "--overwrite")
    scored = subprocess.run([sys.executable, _SCORER, home, folder / "out"], capture_output=True, text=True, check=True)
    return pd.read_csv(io.StringIO(scored.stdout), sep="\t", index_col="method").reindex(columns=_SCORES)


def _biopsy_rows(folder: Path) -> Rows:
    for name, given in [*((name, True) for name in SETS), ("panels", False), ("exome_trunks", False)]:
        table = scores(name, folder, given)
        shown = table.loc[table.index.intersection(["vafscope", "pyclone_vi"] if given else ["vafscope"])]
        cells = (" / ".join(f"{value:.3f}" for value in shown[score].dropna()) for score in _SCORES)
        yield [name + ("" if given else ", no purities"), *cells]


def _ovarian_row() -> list[object]:
    samples = tcga(with_segments=True)
    purities = [analysed(replace(sample, facts=TumourFacts())).result.purity for sample in samples]
    stated = np.array([sample.facts.purity for sample in samples])
    used, lo, hi = np.array([(purity.used, purity.lo, purity.hi) for purity in purities], float).T
    far = np.abs(np.log(used / stated)) > np.log(1.5)
    shares = (~np.isnan(used), far, (lo <= stated) & (stated <= hi))
    return [len(samples), *(float(each.mean()) for each in shares), float(np.nanmedian(np.abs(used - stated)))]


def colorectal_patients(folder: Path) -> Iterator[tuple[Patient, Floats]]:
    """Each one, and how far each region's purity lies from that of the diploid sites that all its regions call."""
    vafscope.analyse_cohort(COHORTS / "colorectal/sheet.csv", folder)
    for patient in map(read_patient, sorted(folder.glob("patients/*/patient.json"))):
        paths = [folder / f"samples/{biopsy.sample}/mutations.tsv.gz" for biopsy in patient.biopsies]
        tables = [pd.read_csv(path, sep="\t", dtype={"chrom": str}, index_col=["chrom", "pos"]) for path in paths]
        trunk = reduce(pd.Index.intersection, (table.index[table.vaf >= 0.05] for table in tables))
        shown = [2 * table.loc[trunk].query("major_cn == 1 and minor_cn == 1").vaf.median() for table in tables]
        off = np.abs(np.minimum(shown, 1) - [biopsy.purity for biopsy in patient.biopsies])
        yield patient, off[~np.isnan(off)]


def _colorectal_rows() -> Rows:
    with TemporaryDirectory() as folder:
        for patient, off in colorectal_patients(Path(folder)):
            yield [patient.patient, len(off), off.mean(), off.max(), len(patient.claimed), len(patient.clones)]


def cut_call_coverage(name: str) -> list[bool]:
    """Whether each interval from calls of 5 reads and a VAF of 5% holds the fraction that all counts give."""
    tables = {each: pd.read_csv(DATA / f"real/{name}_{each}.tsv.gz", sep="\t") for each in REAL_PATIENTS[name]}

    def patient(cut: bool) -> vafscope.PatientAnalysis:
        biopsies = []
        for sample, table in tables.items():
            called = (table.alt_reads >= 5) & (table.alt_reads >= 0.05 * table.depth)
            biopsies.append(
                vafscope.analyse(table[called] if cut else table, REAL_PATIENTS[name][sample], sample=sample)
            )
        return vafscope.analyse_patient(biopsies)

    whole, cut = patient(False), patient(True)
    both = cut.mutations.merge(whole.mutations, on=["chrom", "pos", "ref", "alt"], suffixes=("", "_whole"))
    fractions = {clone.name: [each.value for each in clone.fractions] for clone in whole.result.clones}
    held = []
    for clone in cut.result.clones[1:]:
        counterparts = both.clone_whole[(both.clone == clone.name) & (both.clone_whole != "tail")]
        if len(counterparts):
            pairs = zip(clone.fractions, fractions[counterparts.mode()[0]], strict=True)
            held += [interval.lo <= fraction <= interval.hi for interval, fraction in pairs]
    return held


def _fit_seconds(mutations: int, aneuploid: bool) -> float:
    """The median over five tumours with a subclone and a tail, for the whole cluster stage."""
    rng, seconds = np.random.default_rng(75), []
    for _ in range(5):
        tail = 0.1 / rng.uniform(0.2, 1, mutations // 4)
        fractions = np.concatenate([np.ones(mutations // 2), np.full(mutations // 4, rng.uniform(0.3, 0.6)), tail])
        major = rng.choice([1, 2, 3], 22, p=[0.5, 0.4, 0.1]) if aneuploid else np.ones(22, int)
        genome = Genome(major, rng.integers(0, 2, 22) if aneuploid else major)
        truth = TrueMutations(fractions, np.zeros(len(fractions), int))
        calls = sequence_tumour(rng, truth, Sequencing(100, 0.7, min_vaf=0.02), genome).mutations
        sample = adjusted(calls[np.sort(rng.permutation(len(calls))[:mutations])], 0.7, copy_number=True)
        prediction = predicted(featurized(sample, ["genome"]), Settings())
        with threadpool_limits(1):
            start = time.process_time()
            cluster(sample, prediction)
        seconds.append(time.process_time() - start)
    return float(np.median(seconds))


def run() -> None:
    baseline = cost(sys.executable, "-c", "import pandas", repeats=5).seconds
    rows = ([f"{n:,}", *(_fit_seconds(n, kind) / baseline for kind in (False, True))] for n in (8, 100, 3000, 100_000))
    print_table([f"Mutations; times `import pandas` ({baseline:.2f} s)", "Diploid", "Aneuploid"], rows)
    with TemporaryDirectory() as folder:
        print_table(["Ours / PyClone-VI", *_SCORES], _biopsy_rows(Path(folder)))
    header = ["OV exomes with segments", "With a purity", "Off by 1.5 times", "Interval holds it", "Median error"]
    print_table(header, [_ovarian_row()])
    print_table(
        ["Patient", "Regions", "Mean purity error", "Largest", "Clones", "With other peaks"], _colorectal_rows()
    )
    held = {name: cut_call_coverage(name) for name in REAL_PATIENTS}
    print_table(
        ["Cut to calls", "Intervals that hold"], ([name, f"{sum(each)} of {len(each)}"] for name, each in held.items())
    )
