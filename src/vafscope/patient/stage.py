"""The patient stage."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vafscope.clones.joint import JointFit, fit_jointly
from vafscope.clones.priors import Stated
from vafscope.clones.stage import Clustered
from vafscope.core.clones import MAX_CLONES
from vafscope.core.patient import TAIL, Clone, JoinedBiopsy, Patient
from vafscope.core.quantities import SPREADS_TO_THE_END
from vafscope.core.result import Interval, Provenance, Result
from vafscope.core.territory import Territory
from vafscope.patient.agreement import mark_selected, own_subclones
from vafscope.patient.answer import answer
from vafscope.patient.biopsy import Biopsy
from vafscope.patient.changes import MAX_COMPARED_BIOPSIES, changes
from vafscope.patient.coverage import called_apart, inferred_coverage
from vafscope.patient.junctions import shared_junctions
from vafscope.patient.kinship import related
from vafscope.patient.matching import Matched, ReadCounter, match
from vafscope.patient.times import elapsed_times
from vafscope.support.arrays import Floats
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_BIOPSIES
from vafscope.support.version import __version__

# A parent with less support is not listed.
_PLAUSIBLE = 0.02
# A mutation is seen with this many variant reads more than errors give, at this many times their usual rate.
_SEEN_READS, _ERROR_RANGE = 2, 5
# A purity that moves by more than this share is noted, since copy-number tools differ by less.
_PURITY_MOVED = 0.05


@dataclass(frozen=True)
class Joined:
    """A patient's record and, if two biopsies could be joined, their mutations. Biopsies are in the record's order."""

    record: Patient
    matched: Matched | None = None
    fit: JointFit | None = None


def patient_record(name: str, results: Sequence[Result]) -> Patient:
    """Before any work."""
    samples = [result.sample for result in results if result.call != "failed"]
    warnings = [f"'{result.sample}' failed, so it is left out." for result in results if result.call == "failed"]
    provenance = Provenance().adding(np)
    return Patient(
        vafscope_version=__version__, patient=name, samples=samples, warnings=warnings, provenance=provenance
    )


def join_biopsies(
    record: Patient, samples: Iterable[Clustered], counters: Mapping[str, ReadCounter], targets: Mapping[str, Territory]
) -> Joined:
    """Fit the clones of the record's samples together. `counters` give the reads at sites that a file omits."""
    if len(record.samples) > MAX_BIOPSIES:
        raise InputError(f"More than the limit of {MAX_BIOPSIES} biopsies of one patient.")
    record = record.model_copy(deep=True)
    # The fit takes them by name, so that their order cannot change it.
    biopsies = sorted(_usable(map(Biopsy.of, samples), record.warnings), key=lambda biopsy: biopsy.name)
    if len(biopsies) > 1:
        group, left_out = related(biopsies, match(biopsies, [None] * len(biopsies), targets), _purities(biopsies))
        biopsies, record.warnings = [biopsies[column] for column in group], record.warnings + left_out
    if len(biopsies) < 2:
        record.answer = ["No clones can be given, since fewer than two biopsies can be joined."]
        return Joined(record)

    matched = match(biopsies, [counters.get(biopsy.name) for biopsy in biopsies], targets)
    guesses = _purities(biopsies)
    # Stated targets, and counts at every site, leave nothing to infer.
    to_infer = called_apart(matched.counts) & [biopsy.name not in targets for biopsy in biopsies]
    coverage = np.where(to_infer, inferred_coverage(matched.sites, matched.counts, guesses), 1)
    matched = _with_coverage(matched, coverage)
    fit = fit_jointly(matched.sites, matched.counts, [Stated.of(biopsy.result) for biopsy in biopsies], guesses)

    elapsed = _elapsed(biopsies, record.notes)
    order = np.lexsort(([record.samples.index(biopsy.name) for biopsy in biopsies], [time or 0 for time in elapsed]))
    biopsies, elapsed = [biopsies[column] for column in order], [elapsed[column] for column in order]
    matched, fit = matched.of_biopsies(order), fit.of_biopsies(order)

    record.biopsies = _joined_biopsies(biopsies, elapsed, coverage[order], matched, fit)
    record.clones = [_clone(fit, index) for index in range(len(fit.fractions))]
    record.tail_mutations = int(np.sum(fit.clone == TAIL))
    record.dispersion, record.read_error = fit.dispersion, round(fit.assays[0].error, 5)
    results = [biopsy.result for biopsy in biopsies]
    record.own_subclones = list(own_subclones(results, record.biopsies, record.clones, matched.own_clone, fit.clone))
    mark_selected(record.clones, record.own_subclones, results)
    record.changes = list(changes(record.biopsies, record.claimed, matched.counts, fit))
    record.junctions = shared_junctions(results, fit)
    for clone in record.clones:
        clone.structural = sum(junction.clone == clone.name for junction in record.junctions)
    record.answer = answer(record.biopsies, record.claimed, record.changes)
    record.notes += _notes(record, biopsies, matched, fit)
    return Joined(record, matched, fit)


def _usable(biopsies: Iterable[Biopsy], warnings: list[str]) -> list[Biopsy]:
    usable = []
    for biopsy in biopsies:
        if not len(biopsy.keys):
            warnings.append(
                f"'{biopsy.name}' has neither positions nor ids to match its mutations by, so it is left out."
            )
        elif not biopsy.mutations.alt_reads.any():
            warnings.append(
                f"'{biopsy.name}' has no variant reads, so no tumour cells are seen in it, and it is left out."
            )
        elif biopsy.purity is None:
            warnings.append(f"'{biopsy.name}' has no somatic mutation on a chromosome, so it is left out.")
        else:
            usable.append(biopsy)
    return usable


def _purities(biopsies: Sequence[Biopsy]) -> Floats:
    return np.array([biopsy.purity for biopsy in biopsies])


def _with_coverage(matched: Matched, coverage: Floats) -> Matched:
    covered = (matched.counts.covered * coverage).astype(np.float32)
    return matched._replace(counts=replace(matched.counts, covered=covered))


def _elapsed(biopsies: Sequence[Biopsy], notes: list[str]) -> Sequence[float | None]:
    try:
        return elapsed_times([biopsy.result.time for biopsy in biopsies]) or [None] * len(biopsies)
    except ValueError as error:
        notes.append(f"The times are not used, since {error}.")
        return [None] * len(biopsies)


def _joined_biopsies(
    biopsies: Sequence[Biopsy], elapsed: Sequence[float | None], coverage: Floats, matched: Matched, fit: JointFit
) -> list[JoinedBiopsy]:
    errors = _ERROR_RANGE * np.array([assay.error for assay in fit.assays]) * matched.counts.depth.clip(min=0)
    seen, apart = matched.counts.alt_reads >= _SEEN_READS + np.floor(errors), called_apart(matched.counts)
    reach = seen.sum(axis=1, keepdims=True)
    private, everywhere = ((seen & (reach == count)).sum(axis=0) for count in (1, len(biopsies)))
    purities = [[float(f"{end:.4g}") for end in ends] for ends in fit.purity]
    return [
        JoinedBiopsy(
            sample=biopsy.name,
            time=biopsy.result.time,
            elapsed=elapsed[column],
            purity=purity,
            purity_lo=lo,
            purity_hi=hi,
            coverage=round(float(coverage[column]), 4),
            called_apart=bool(apart[column]),
            counted=int(matched.counted[column]),
            private=int(private[column]),
            shared=int(seen[:, column].sum() - private[column] - everywhere[column]),
            everywhere=int(everywhere[column]),
        )
        for column, (biopsy, (purity, lo, hi)) in enumerate(zip(biopsies, purities, strict=True))
    ]


def _clone(fit: JointFit, index: int) -> Clone:
    """Clones are named by their rank, from 1 for the trunk."""
    value, parent, support = fit.fractions[index], int(fit.tree.parents[index]), fit.tree.support[index]
    ends = (value + np.array([[0], [-1], [1]]) * SPREADS_TO_THE_END * fit.spreads[index]).clip(0, 1).round(4)
    plausible = [
        other for other in np.argsort(-support, kind="stable") if support[other] >= _PLAUSIBLE or other == parent
    ]
    return Clone(
        name=str(index + 1),
        origin=fit.origins[index],
        parent=str(parent + 1) if index else None,
        parents={str(other + 1): round(float(support[other]), 3) for other in plausible},
        mutations=int(np.sum(fit.clone == index)),
        lost=int(np.sum(fit.lost[fit.clone == index])),
        fractions=[Interval(value=middle, lo=lo, hi=hi) for middle, lo, hi in ends.T.tolist()],
    )


def _notes(record: Patient, biopsies: Sequence[Biopsy], matched: Matched, fit: JointFit) -> list[str]:
    notes = []
    for biopsy, joined in zip(biopsies, record.biopsies, strict=True):
        if biopsy.purity and abs(joined.purity / biopsy.purity - 1) > _PURITY_MOVED:
            notes.append(
                f"The trunk puts the purity of '{biopsy.name}' at {joined.purity:.2f}, not {biopsy.purity:.2f}."
            )
        if biopsy.result.source and biopsy.result.source.doubt:
            notes.append(f"'{biopsy.name}': {biopsy.result.source.doubt}")
    if any(biopsy.called_apart for biopsy in record.biopsies):
        notes.append(
            "Some biopsies were called apart, so a mutation that one does not list is taken to be under its calling "
            "threshold. A `bam` column, or joint calling, would show smaller clones."
        )
    notes += [
        f"'{biopsy.sample}' lists only {biopsy.coverage:.0%} of another biopsy's clonal mutations, so it is "
        "taken to cover a smaller territory, as an exome or a panel does. Its `targets` would settle that."
        for biopsy in record.biopsies
        if biopsy.coverage < 1
    ]
    if matched.in_normal:
        notes.append(f"Left out, since a matched normal carries them: {matched.in_normal:,} mutations.")
    if len(biopsies) > MAX_COMPARED_BIOPSIES:
        notes.append(f"With over {MAX_COMPARED_BIOPSIES} biopsies, each is compared only with the next.")
    if len(record.clones) >= MAX_CLONES:
        notes.append(f"The search stops at {MAX_CLONES} clones, so some of these may be several.")
    return notes
