import contextlib
import csv
import gzip
import io
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from vafscope.cli import main
from vafscope.simulate.calls import sequence_tumour
from vafscope.simulate.design import Design, grow_to_design
from vafscope.simulate.sequencing import Sequencing

ROOT = Path(__file__).parent.parent
TEST_DATA = ROOT / "test_data"


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def vafscope(*arguments):
    """Call the entry point that users call. An unexpected exception fails the test."""
    code = 0
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        try:
            main(None, [str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code
    return Outcome(code, out.getvalue(), err.getvalue())


def require(found, what):
    """Skip a test that lacks something, except in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def program(name):
    return require(shutil.which(name), f"the program {name}")


def shared(relative):
    path = ROOT.parent / "shared" / "data" / relative
    require(path.exists(), f"outside data in ../shared/data/{relative}")
    return path


def read_tsv(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="", encoding="utf-8") as handle:
        return list(csv.DictReader((line for line in handle if not line.startswith("##")), delimiter="\t"))


def summary(outdir):
    return {row["sample"]: row for row in read_tsv(outdir / "summary.tsv")}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def write_sheet(path, rows):
    with path.open("w", newline="", encoding="utf-8") as handle:
        writer = csv.DictWriter(handle, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def vcf_text(*records, header=(), samples=("NORMAL", "TUMOR")):
    """Records are written with spaces between their columns."""
    columns = "#CHROM POS ID REF ALT QUAL FILTER INFO" + (f" FORMAT {' '.join(samples)}" if samples else "")
    return (
        "\n".join(["##fileformat=VCFv4.2", *header, *("\t".join(line.split()) for line in (columns, *records))]) + "\n"
    )


def simulated(seed, depth=150, purity=0.8, genome=None, **design):
    rng = np.random.default_rng(seed)
    mutations, _ = grow_to_design(rng, Design(**{"mutation_rate": 50, "clonal_mutations": 1500} | design))
    return sequence_tumour(rng, mutations, Sequencing(depth, purity), genome)
