"""The call and its reason. Every rule and threshold of a call is here, and `decide` is the only way to one."""

from vafscope.core.quantities import RIVALS
from vafscope.core.result import Call, Evidence, Fit, Karyotype, Prediction, Result, Thresholds

Verdict = tuple[Call, str]

# A new card of the lineage recipe gets these. A model that is loaded is judged by those on its own card.
DEFAULT_THRESHOLDS = Thresholds(
    rule="posterior",
    # With fewer mutations or less depth, a subclone's peak cannot be told from the clonal one.
    min_mutations=50,
    min_effective_depth=20.0,
    # On our simulations, this keeps false selection under 3% of neutral tumours.
    selection=0.85,
    # `neutral` needs odds of two to one against selection,
    neutral=0.33,
    # and data that would have shown a third of the subclones in the table of power. Many are too early for any data.
    min_power=0.35,
)
# The default recipe starts from these, and `train.thresholds` raises them as far as its errors require. Its network
# returns the prior for weak data, so its limits only mark where a histogram stops being one. Its power is a mean over
# the sizes that a sample resolves, which is higher for the same data, so more is asked of it.
STATES_THRESHOLDS = DEFAULT_THRESHOLDS.model_copy(
    update={"rule": "states", "min_mutations": 20, "min_effective_depth": 10.0, "min_power": 0.4}
)
PAPER_THRESHOLDS = DEFAULT_THRESHOLDS.model_copy(update={"rule": "paper"})

# The entry rule of Ouellette and Awadalla (2022).
_PAPER_MIN_DIPLOID_MUTATIONS, _PAPER_MIN_EFFECTIVE_DEPTH = 100, 60.0
# Novelty is stored over the model's own limit.
_MAX_NOVELTY = 1.0
# The share of mutations that a fit may leave unexplained: about as many as a subclone that it lacks would hold.
_MAX_MISFIT = 0.08
# Gains in log likelihood from noise beyond the training range: 20 to 1 voids the estimates, and 3 to 1 a call.
_CLEAR_EXCESS_NOISE, _SOME_EXCESS_NOISE = 3.0, 1.0
# Near the top of that range, a neutral tail and the clonal peak blur into what looks like a subclone.
_HIGHEST_DISPERSION = 0.03
# A rival that is likelier than not withholds `neutral`, since it could also hide a subclone. Where the data leave the
# question open, a rival is named from the second probability.
_LIKELY_RIVAL, _POSSIBLE_RIVAL = 0.5, 0.25
# Without a ploidy, a doubling withholds `selection` from this probability. It is so common, and so like a subclone in
# half of the cells, that a higher one lets over 3% of our simulated doubled genomes through.
_OPEN_DOUBLING = 0.05
_RIVAL_REASONS = {
    "doubling": "A doubled genome would look the same. Give segments or the ploidy.",
    "copy_number": "Unreported gains and losses would look the same. Give segments that fit this sample.",
    "damage": (
        "Damage from formalin or oxidation would look the same, since one class of change makes the low peak. "
        "Filter the calls for orientation bias, unless a drug explains that class."
    ),
    "foreign_dna": (
        "Germline variants or another person's DNA would look the same. "
        "Check for contamination, and filter the calls by population frequency."
    ),
    "noise": (
        "Read counts that vary widely, as they do after strong amplification, would look the same. "
        "Sequence unamplified DNA if there is any."
    ),
}
# If the purity's interval spans more than this factor, two peaks could each be the clonal one.
_MAX_PEAK_SPREAD = 1.5
# Without a purity, so could a group above this corrected VAF, if it has this many mutations and this share of the
# clonal ones. Nothing tells a small trunk in a pure sample from germline variants.
_ABOVE_CLONAL, _LEAST_TRUNK, _LEAST_TRUNK_SHARE = 0.8, 15, 0.05
_STATED_DOUBLING = "The genome is stated to be doubled, so its one-copy mutations would look the same. Give segments."
_NUMBER_WORDS = ("No subclone is", "One subclone is", "Two subclones are", "Three subclones are")
# Halfway from the ploidy of undoubled tumours, about 2, to that of doubled ones after their usual losses, about 3.4.
DOUBLED_PLOIDY = 2.7


def too_poor(result: Result) -> str | None:
    """Why the model must not be run on this sample, if so."""
    assert result.evidence and result.thresholds
    count, depth, limits = result.evidence.n_mutations, result.evidence.effective_depth, result.thresholds
    if count < limits.min_mutations or depth is None:
        reason = f"Only {count} mutations can be used, and the model needs {limits.min_mutations}."
        if result.unused:
            cause = max(result.unused, key=result.unused.__getitem__)
            reason += f" Left out: {sum(result.unused.values())}, chiefly for the reason '{cause}'."
        return reason
    if depth < limits.min_effective_depth:
        return (
            f"The effective depth (depth times purity) is {depth:.1f}x, and the model needs "
            f"{limits.min_effective_depth:.0f}x to tell a subclone from the clonal peak."
        )
    return None


def decide(result: Result) -> Verdict:
    """The verdict on a sample whose prediction and fit are both known."""
    if reason := too_poor(result):
        return "not_assessable", reason
    prediction, thresholds, fit = result.prediction, result.thresholds, result.fit
    assert prediction and thresholds and fit and result.evidence and result.source
    rule, rival = thresholds.rule, _rival(prediction, thresholds, result.karyotype)
    reason = _below_the_papers_entry_rule(result.evidence) if rule == "paper" else _unlike_the_training(prediction, fit)
    # The fit knows neither the rivals nor the artefacts of doubtful calls, so those explain why it is poor.
    if reason and not rival and not (rule == "states" and result.source.doubt):
        return "not_assessable", reason
    if result.source.doubt:
        return "inconclusive", result.source.doubt
    if rival:
        return "inconclusive", f"A subclone can be neither shown nor ruled out ({_chance(prediction)}). {rival}"
    if not favours_selection(prediction, thresholds):
        return _without_selection(prediction, thresholds)
    if withdrawn := _doubling_explains_it(result.karyotype, prediction) or (
        rule != "paper" and _noise_explains_it(fit)
    ):
        return "inconclusive", withdrawn
    if rule == "states" and _clonal_peak_is_unclear(result):
        return "inconclusive", (
            f"A subclone is likely ({_chance(prediction)}), but it is unclear which peak is the clonal one: "
            "a hypermutated subclone would look the same. Give the purity and the ploidy, or check them."
        )
    if not prediction.subclones:
        return "inconclusive", f"A subclone is likely ({_chance(prediction)}), but no mutation can be placed in it."
    *others, last = (f"{2 * subclone.vaf.value:.0%}" for subclone in prediction.subclones)
    shares = f"{', '.join(others)} and {last}" if others else last
    found = _NUMBER_WORDS[len(prediction.subclones)]
    return "selection", f"{found} under selection, in {shares} of tumour cells ({_chance(prediction)})."


def purity_sensitive(result: Result) -> bool | None:
    """Whether selection would be called differently, had a purity up to a fifth higher or lower been given."""
    prediction = result.prediction
    if not prediction or not prediction.purity_shifts:
        return None
    # Results of the first release store no thresholds, and all had these.
    least = (result.thresholds or DEFAULT_THRESHOLDS).selection
    return any((shift.p_selection >= least) != (prediction.p_selection >= least) for shift in prediction.purity_shifts)


def favours_selection(prediction: Prediction, thresholds: Thresholds) -> bool:
    if thresholds.rule == "paper":
        return bool(prediction.subclones)
    return prediction.p_selection >= thresholds.selection


def is_doubled(karyotype: Karyotype) -> bool | None:
    """As far as the stated doublings or else the stated ploidy say."""
    if karyotype.doublings is not None:
        return karyotype.doublings > 0
    return None if karyotype.ploidy is None else karyotype.ploidy >= DOUBLED_PLOIDY


def probability_text(probability: float) -> str:
    if 0.01 <= probability <= 0.99:
        return f"{probability:.2f}"
    return "under 0.01" if probability < 0.5 else "over 0.99"


def _chance(prediction: Prediction) -> str:
    return f"probability of selection {probability_text(prediction.p_selection)}"


def _below_the_papers_entry_rule(evidence: Evidence) -> str | None:
    assert evidence.effective_depth
    if evidence.n_diploid >= _PAPER_MIN_DIPLOID_MUTATIONS and evidence.effective_depth >= _PAPER_MIN_EFFECTIVE_DEPTH:
        return None
    return (
        f"The TumE paper asks for {_PAPER_MIN_DIPLOID_MUTATIONS} mutations in 1+1 regions and an effective depth of "
        f"{_PAPER_MIN_EFFECTIVE_DEPTH:.0f}x. This sample has {evidence.n_diploid} and {evidence.effective_depth:.1f}x."
    )


def _unlike_the_training(prediction: Prediction, fit: Fit) -> str | None:
    if fit.misfit > _MAX_MISFIT:
        return (
            f"The fitted tail and peaks leave {fit.misfit:.0%} of the mutations unexplained. "
            "Check the purity, the copy number and the filtering."
        )
    if fit.excess_noise > _CLEAR_EXCESS_NOISE:
        return (
            "The peaks are wider than the read counts allow in any tumour that the model was trained on. "
            "Check for strong amplification, and the copy number."
        )
    if (prediction.peak_spread or 1) > _MAX_PEAK_SPREAD and prediction.states["noise"] > _LIKELY_RIVAL:
        return "No clonal peak can be made out. Check the purity, the copy number and the filtering of the calls."
    if prediction.novelty is not None and prediction.novelty > _MAX_NOVELTY:
        return (
            "The VAF histogram is unlike the tumours that the model was trained on. "
            "Check the purity, the copy number and the filtering of the calls."
        )
    return None


def _without_selection(prediction: Prediction, thresholds: Thresholds) -> Verdict:
    chance = _chance(prediction)
    if thresholds.rule == "paper":
        return "neutral", f"The TumE paper's rule finds no subclone, as it also does in weak data ({chance})."
    if prediction.p_selection > thresholds.neutral:
        return "inconclusive", f"The data fit both a selected subclone and neutral growth ({chance})."
    if prediction.power is not None and prediction.power.mean < thresholds.min_power:
        return "inconclusive", (
            f"No subclone is seen ({chance}), but with this depth and number of mutations only "
            f"{prediction.power.mean:.0%} of subclones would be."
        )
    return "neutral", f"No selected subclone is seen, in data good enough to show one ({chance})."


def _doubling_explains_it(karyotype: Karyotype, prediction: Prediction) -> str | None:
    if karyotype.copy_number_given:
        return None
    if is_doubled(karyotype):
        return _STATED_DOUBLING
    open_question = is_doubled(karyotype) is None and prediction.states.get("doubling", 0) > _OPEN_DOUBLING
    return _RIVAL_REASONS["doubling"] if karyotype.taken_as_doubled or open_question else None


def _rival(prediction: Prediction, thresholds: Thresholds, karyotype: Karyotype) -> str | None:
    """What else explains a sample that is not called selected, and how to tell. The network has weighed it already."""
    if not prediction.states or favours_selection(prediction, thresholds):
        return None
    undecided = prediction.p_selection > thresholds.neutral
    # Noise makes no peak of its own, and the power already says what it may hide.
    likeliest = max((rival for rival in RIVALS if undecided or rival != "noise"), key=prediction.states.__getitem__)
    if prediction.states[likeliest] < (_POSSIBLE_RIVAL if undecided else _LIKELY_RIVAL):
        return None
    if likeliest == "doubling" and is_doubled(karyotype):
        return _STATED_DOUBLING
    return _RIVAL_REASONS[likeliest]


def _clonal_peak_is_unclear(result: Result) -> bool:
    prediction, fit, evidence = result.prediction, result.fit, result.evidence
    assert prediction and fit and evidence and result.purity
    if (prediction.peak_spread or 1) > _MAX_PEAK_SPREAD:
        return True
    if result.purity.given is not None or evidence.n_diploid < evidence.n_mutations:
        return False
    above = sum(count for edge, count in zip(fit.edges, fit.observed, strict=False) if edge > _ABOVE_CLONAL)
    return above > max(_LEAST_TRUNK, _LEAST_TRUNK_SHARE * fit.mutations["clonal"])


def _noise_explains_it(fit: Fit) -> str | None:
    """A network takes a clonal peak that is wider than any in its training for two peaks."""
    if fit.excess_noise <= _SOME_EXCESS_NOISE and (fit.dispersion or 0) < _HIGHEST_DISPERSION:
        return None
    return (
        "The histogram suggests a subclone, but it may only be read counts that vary more than the model "
        "expects, as they do after strong amplification."
    )
