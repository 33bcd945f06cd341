"""Reading binned posteriors as estimates of a tumour's evolution."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vafscope.core.assumptions import Assumptions
from vafscope.core.quantities import (
    HIDDEN_STATES,
    LARGEST_SUBCLONE,
    SMALLEST_SUBCLONE,
    PowerBins,
    fitness_from_gain,
    subclone_slots,
)
from vafscope.core.result import Power, Prediction, PurityShift, Subclone
from vafscope.featurize.lineage import MAX_MUTATIONS
from vafscope.models.evolution import Model
from vafscope.models.posterior import quantile, split_posteriors
from vafscope.predict.estimates import HIGH, LEVELS, LOW, MEDIAN, Answer, Question, estimate
from vafscope.support.arrays import Floats

# Two subclones whose fractions sum to 1 or more would leave none, which the prior never does.
_SMALLEST_ANCESTOR = 0.05
# An estimate is little more than the prior if its interval keeps this share of the prior's width.
_MOSTLY_PRIOR = 0.6
# Probabilities are learned from too few tumours to mean anything nearer to 0 or 1.
_SUREST = 1e-4
# The posterior around the stated purity is the finer one, but its outer bins also hold all that lies beyond them.
_NEAR_THE_STATED = 0.45


class _Posteriors(NamedTuple):
    outputs: dict[str, Floats]
    values: dict[str, Floats]  # of each quantity, at `LEVELS`
    mostly_prior: set[str]


def predict_lineage(question: Question) -> Answer:
    posteriors = _posteriors(question)
    prediction = _prediction(question, posteriors, (SMALLEST_SUBCLONE, LARGEST_SUBCLONE))
    return Answer(prediction, posteriors.outputs, float(np.exp(posteriors.values["log_peak_error"][MEDIAN])))


def predict_genome(question: Question) -> Answer:
    posteriors, names = _posteriors(question), question.model.card.inputs.context
    context = dict(zip(names, question.row[-len(names) :].tolist(), strict=True))
    resolved = round(context["smallest_subclone"], 3), round(context["largest_subclone"], 3)
    prediction = _prediction(question, posteriors, resolved)
    prediction.resolved = resolved
    prediction.states = dict(
        zip(HIDDEN_STATES, posteriors.outputs["states"].astype(float).round(4).tolist(), strict=True)
    )
    prior_odds = _odds(float(posteriors.outputs["prior"]))
    prediction.bayes_factor = float(f"{_odds(prediction.p_selection) / prior_odds:.3g}")

    log_errors = posteriors.values["log_peak_error"]
    prediction.peak_spread = round(float(np.exp(log_errors[HIGH] - log_errors[LOW])), 3)
    log_error = log_errors[MEDIAN]
    log_stated_error = posteriors.values["log_stated_error"][MEDIAN]
    if context["has_purity"] and abs(log_stated_error) < _NEAR_THE_STATED:
        log_error = log_stated_error - context["log_purity_correction"]
    return Answer(prediction, posteriors.outputs, float(context["vaf_scale"] * np.exp(log_error) / question.vaf_scale))


def _posteriors(question: Question) -> _Posteriors:
    card = question.model.card
    outputs = {name: values[0] for name, values in question.model.run(question.row[None]).items()}
    by_name = split_posteriors(outputs["posteriors"], card.quantities)
    values = {q.name: quantile(q, by_name[q.name], LEVELS[:, None]) for q in card.quantities}
    widths = {name: each[HIGH] - each[LOW] for name, each in values.items()}
    wide = {name for name, prior_width in card.prior_widths.items() if widths[name] > _MOSTLY_PRIOR * prior_width}
    return _Posteriors(outputs, values, wide)


def _prediction(question: Question, posteriors: _Posteriors, resolved: tuple[float, float]) -> Prediction:
    model, assumptions, outputs = question.model, question.assumptions, posteriors.outputs
    survival = 1 - assumptions.death_ratio
    rate = np.exp(posteriors.values["log_relative_rate"]) * _mutations_seen(question) * survival
    assert model.card.power_bins
    return Prediction(
        model=model.name,
        model_checksum=model.checksum,
        recipe=model.card.recipe,
        count_probabilities=outputs["count"].astype(float).round(6).tolist(),
        p_selection=round(1 - float(outputs["count"][0]), 6),
        subclones=_subclones(posteriors, int(outputs["count"].argmax()), assumptions),
        mutation_rate=estimate(rate, "log_relative_rate" in posteriors.mostly_prior),
        power=_power(outputs["power"], model.card.power_bins, resolved, survival),
        novelty=round(float(outputs["novelty"]) / (model.card.novelty_limit or np.inf), 3),
        purity_shifts=_purity_shifts(model, question.shifted_rows),
        **assumptions._asdict(),
    )


def _odds(probability: float) -> float:
    probability = min(max(probability, _SUREST), 1 - _SUREST)
    return probability / (1 - probability)


def _subclones(posteriors: _Posteriors, count: int, assumptions: Assumptions) -> list[Subclone]:
    slots, values, wide = subclone_slots(count), posteriors.values, posteriors.mostly_prior
    if not slots:
        return []
    fractions = [2 * values[f"vaf_{slot}"][MEDIAN] for slot in slots]
    # Whether two subclones are nested is unknown, so take the middle of what each case leaves to the ancestor.
    if_apart = max(1 - sum(fractions), _SMALLEST_ANCESTOR)
    if_nested = 1 - fractions[0]
    ancestor = (if_apart * if_nested) ** 0.5

    subclones = []
    for slot in slots:
        emergence = values[f"doublings_{slot}"] - np.log2(1 - assumptions.death_ratio)
        fitness = fitness_from_gain(values[f"log_gain_{slot}"], emergence, ancestor, assumptions.tumour_size)
        subclones.append(
            Subclone(
                vaf=estimate(values[f"vaf_{slot}"], f"vaf_{slot}" in wide),
                fitness=estimate(fitness, f"log_gain_{slot}" in wide),
                emergence=estimate(emergence, f"doublings_{slot}" in wide),
            )
        )
    return subclones


def _mutations_seen(question: Question) -> float:
    """The rate is learned per mutation in the histogram, which is scaled down for the largest samples."""
    shown = float(question.row[: len(question.model.card.inputs.histograms["all"]) - 1].sum())
    scaled_down = shown >= 0.999 * MAX_MUTATIONS
    return question.mutations if scaled_down else shown


def _power(chances: Floats, bins: PowerBins, resolved: tuple[float, float], survival: float) -> Power:
    table = chances.astype(float).reshape(bins.shape)
    return Power(
        vaf_edges=list(bins.vaf_edges),
        emergence_edges=(np.array(bins.doubling_edges) - np.log2(survival)).round(2).tolist(),
        chance=table.round(3).tolist(),
        mean=round(float(bins.mean_chance(table.ravel(), *resolved)), 3),
    )


def _purity_shifts(model: Model, rows: Mapping[float, Floats]) -> list[PurityShift]:
    counts = model.run(np.array(list(rows.values())))["count"] if rows else ()
    return [
        PurityShift(purity=purity, p_selection=round(1 - float(count[0]), 4), n_subclones=int(count.argmax()))
        for purity, count in zip(rows, counts, strict=True)
    ]
