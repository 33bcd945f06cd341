"""Setting a new model's thresholds, on simulated tumours that it was not trained on."""

from collections.abc import Mapping

import numpy as np

from vafscope.core.outlook import PowerFit
from vafscope.core.quantities import GENOME_POWER_BINS, HIDDEN_STATES
from vafscope.core.result import Thresholds
from vafscope.core.verdict import STATES_THRESHOLDS
from vafscope.featurize.genome import GENOME_EDGES, context_values
from vafscope.support.arrays import Flags, Floats
from vafscope.training_sets.genome import GENOME_TRUTH
from vafscope.training_sets.sets import Examples

# Of the neutral tumours in any one hidden state, this share may be called selected.
_MAX_FALSE_SELECTION = 0.03
# These states count only where the file holds the evidence for them. Without it, no threshold could help.
_EVIDENCE = {"damage": "has_alleles", "foreign_dna": "has_population"}
# Of the selected tumours, this share may be called neutral. Most of them hold a clone too early to leave a peak.
_MAX_FALSE_NEUTRAL = 0.1
_POWER_CANDIDATES = np.arange(0.2, 1, 0.05).round(2)


def set_thresholds(outputs: Mapping[str, Floats], examples: Examples) -> Thresholds:
    """The starting thresholds, each raised as far as its error requires. `outputs` are the network's."""
    start, selected = STATES_THRESHOLDS, examples.counts > 0
    p_selection = 1 - outputs["count"][:, 0]
    in_states = [_in_state(examples, state) for state in (*HIDDEN_STATES, "rough")]
    needed = [_exceeded_by_few(p_selection[~selected & in_state]) for in_state in in_states]

    power = mean_power(outputs, examples)
    min_power = _least_power(power[selected], p_selection[selected] <= start.neutral, start.min_power)
    return start.model_copy(update={"selection": round(max(start.selection, *needed), 2), "min_power": min_power})


def fit_power(outputs: Mapping[str, Floats], examples: Examples) -> PowerFit:
    depths = np.exp(context_values(examples.features, "log_effective_depth"))
    return PowerFit.of(depths, examples.features[:, : len(GENOME_EDGES) - 1].sum(axis=1), mean_power(outputs, examples))


def mean_power(outputs: Mapping[str, Floats], examples: Examples) -> Floats:
    ranges = (context_values(examples.features, name) for name in ("smallest_subclone", "largest_subclone"))
    return GENOME_POWER_BINS.mean_chance(outputs["power"], *ranges)


def _in_state(examples: Examples, state: str) -> Flags:
    in_state = examples.truth[:, GENOME_TRUTH.index(state)] > 0
    return in_state & (context_values(examples.features, _EVIDENCE[state]) > 0) if state in _EVIDENCE else in_state


def _exceeded_by_few(p_selection: Floats) -> float:
    return float(np.quantile(p_selection, 1 - _MAX_FALSE_SELECTION)) if len(p_selection) else 0.0


def _least_power(power: Floats, looks_neutral: Flags, start: float) -> float:
    """From the selected tumours alone."""
    candidates = [float(least) for least in _POWER_CANDIDATES if least >= start]
    enough = (least for least in candidates if np.mean(looks_neutral & (power >= least)) <= _MAX_FALSE_NEUTRAL)
    return next(enough, 1.0)
