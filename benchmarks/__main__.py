"""Run the named benchmarks, or all: python -m benchmarks [NAME ...]"""

import os
import sys
from importlib import import_module

NAMES = (
    *("simulators", "accuracy", "limit", "robustness", "look_alikes", "cohorts", "curves", "transfer"),
    *("clones", "patients", "low_peaks", "groups", "filtering", "new_callers", "structural", "tca", "speed"),
)

if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"Unknown: {', '.join(unknown)}. The benchmarks are: {', '.join(NAMES)}.")
    for name in sys.argv[1:] or NAMES:
        module = import_module(f"benchmarks.{name}")
        print(f"\n## {module.__doc__}\n", flush=True)
        module.run()
