"""How fast the simulators make training data, on one core."""

import time

import numpy as np

from vafscope.simulate.histograms import simulate_examples


def run() -> None:
    rng = np.random.default_rng(1)
    simulate_examples(rng, 1000)
    start = time.process_time()
    simulate_examples(rng, 262_144)
    print(f"Lineage simulator: {262_144 / (time.process_time() - start):,.0f} training histograms a second")
