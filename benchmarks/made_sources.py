"""Call sets from the pipeline's make_sources, which are kept between benchmarks since each takes minutes."""

import subprocess
from collections.abc import Sequence
from tempfile import TemporaryDirectory

from benchmarks.common import NEXTFLOW, ROOT
from benchmarks.filter_data import DATA
from vafscope.filter.sources import SourceFiles, read_sources_sheet

_BASES = 600_000


def made_sources(coverage: int, proportions: Sequence[float], seed: int) -> list[SourceFiles]:
    """freebayes' and Delly's calls. A seed fixes the germline and the misleading sequence, as a patient would."""
    listed = ",".join(map(str, proportions))
    folder = ROOT / f".tools/sources/{coverage}x-{listed}-{seed}"
    if not (folder / "sources.csv").exists():
        fasta = DATA / "reference/chr22_20M_21M.fa.gz"
        options = {"fasta": fasta, "bases": _BASES, "coverage": coverage, "proportions": listed, "seed": seed}
        flags = [f"--{name}={value}" for name, value in (options | {"outdir": folder}).items()]
        with TemporaryDirectory() as work:
            command = [NEXTFLOW, "run", ROOT, "--workflow=make_sources", *flags]
            subprocess.run(command, cwd=work, check=True, stdout=subprocess.DEVNULL)
    return read_sources_sheet(folder / "sources.csv")
