"""Coverage-guided fuzzing: python -m tests.fuzz [SECONDS [KIND]]. What it finds is saved as crash-* or timeout-*."""

import subprocess
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["vafscope"]):
    from tests.parsers import PARSERS, parse


def fuzz(kind, seconds):
    warnings.simplefilter("error", RuntimeWarning)
    with TemporaryDirectory() as corpus, TemporaryDirectory() as folder:
        for number, seed in enumerate(PARSERS[kind][1]):
            Path(corpus, str(number)).write_text(seed)

        def one_input(data):
            (path := Path(folder, "input")).write_bytes(data)
            parse(kind, path)

        atheris.Setup([sys.argv[0], corpus, f"-max_total_time={seconds}", "-timeout=20", "-max_len=2000"], one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    seconds = sys.argv[1] if len(sys.argv) > 1 else "600"
    if len(sys.argv) > 2:
        fuzz(sys.argv[2], seconds)
    sys.exit(max(subprocess.run([sys.executable, "-m", "tests.fuzz", seconds, kind]).returncode for kind in PARSERS))
