"""Labelling calls against a truth set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vafscope.core.mutations import texts
from vafscope.filter.call_sets import CallSet
from vafscope.genome.assembly import HUMAN, Assembly, shown_assembly
from vafscope.genome.chromosomes import chromosome_name
from vafscope.read.fasta import Reference
from vafscope.read.junctions import KINDS, STRUCTURAL, Junction, Site, kind_of
from vafscope.support.arrays import Flags, Floats, Integers, Texts
from vafscope.support.errors import InputError

BREAKPOINT_SLACK = 50
MIN_PER_CLASS = 5
Change = tuple[str, int, str, str]


@dataclass(frozen=True)
class Labelled:
    """One source's calls that its truth set can judge, with breakend mates counted once."""

    name: str
    proportion: float | None
    caller: str
    names: list[str]
    features: Floats
    true: Flags
    kind: Integers
    verdict: Texts  # the caller's
    chrom: list[str]
    pos: Integers
    median_depth: float


def label(calls: CallSet, truth: Sequence[Site], reference: Reference | None = None) -> tuple[Integers, Flags]:
    """The rows that can be judged, and which of them are true. A truth set without indels says nothing of indels."""
    truth_kinds = [kind_of(site.ref, site.alt) for site in truth]
    structural = KINDS.index(STRUCTURAL)
    rows = np.flatnonzero(np.isin(calls.kind, truth_kinds) & (calls.event == np.arange(len(calls.event))))
    written = {site.chrom for site in (*calls.sites, *truth)}
    assembly = shown_assembly([dict.fromkeys(map(chromosome_name, written), 0)])
    changes = {
        change
        for site, kind in zip(truth, truth_kinds, strict=True)
        if kind != structural
        for alt in site.alt.split(",")
        for change in normalised(site, alt, reference, assembly)
    }
    true_junctions = [site for site, kind in zip(truth, truth_kinds, strict=True) if kind == structural]
    junctions = _JunctionIndex(true_junctions, assembly)

    def is_true(row: int) -> bool:
        site = calls.sites[row]
        if calls.kind[row] == structural:
            return junctions.holds(site)
        return any(changes.issuperset(normalised(site, alt, reference, assembly)) for alt in site.alt.split(","))

    return rows, np.array([is_true(row) for row in rows.tolist()], bool)


def labelled(
    calls: CallSet,
    features: list[str],
    truth: Sequence[Site],
    truth_file: str,
    name: str,
    proportion: float | None,
    reference: Reference | None,
) -> Labelled:
    rows, true = label(calls, truth, reference)
    if not len(rows):
        raise InputError(
            f"{truth_file}: holds no variants of the kinds that {calls.file} has, so it cannot label them."
        )
    # Chance alone matches a few calls of another build, and the true ones would all be learned as false.
    if true.sum() < max(1, 0.02 * min(len(rows), len(truth))):
        raise InputError(
            f"{truth_file}: matches only {true.sum()} of the {len(rows)} calls in {calls.file}. "
            "Check that both are of one sample and one genome build."
        )
    sites = [calls.sites[row] for row in rows.tolist()]
    return Labelled(
        name,
        proportion,
        calls.caller,
        features,
        calls.columns(features, rows),
        true,
        calls.kind[rows],
        texts(calls.verdicts)[calls.verdict[rows]],
        [chromosome_name(site.chrom) for site in sites],
        np.array([site.pos for site in sites]),
        calls.median_depths[0],
    )


def normalised(site: Site, alt: str, reference: Reference | None, assembly: Assembly = HUMAN) -> Iterator[Change]:
    """Trimmed alleles: one change per base of a substitution, and indels moved left as far as the bases are known."""
    chrom, pos, ref, alt = assembly.name(site.chrom), site.pos, site.ref.upper(), alt.upper()
    if len(ref) == len(alt) and ref != alt:
        yield from (
            (chrom, pos + at, old, new) for at, (old, new) in enumerate(zip(ref, alt, strict=True)) if old != new
        )
        return
    while ref and alt and ref[-1] == alt[-1]:
        ref, alt = ref[:-1], alt[:-1]
    while ref and alt and ref[0] == alt[0]:
        ref, alt, pos = ref[1:], alt[1:], pos + 1
    while reference and bool(ref) != bool(alt) and pos > 1 and reference(site.chrom, pos - 1) == (ref or alt)[-1]:
        ref, alt, pos = ref[-1:] + ref[:-1], alt[-1:] + alt[:-1], pos - 1
    yield chrom, pos, ref, alt


class _JunctionIndex:
    def __init__(self, sites: Sequence[Site], assembly: Assembly) -> None:
        self._name = assembly.name
        grouped = defaultdict(list)
        for junction in map(Junction.of, sites):
            grouped[self._key(junction)].append((junction.pos, junction.other_pos))
        self._ends = {key: np.array(sorted(ends)) for key, ends in grouped.items()}

    def holds(self, site: Site) -> bool:
        junction = Junction.of(site)
        if (ends := self._ends.get(self._key(junction))) is None:
            return False
        slack = np.array([-BREAKPOINT_SLACK, BREAKPOINT_SLACK + 1])
        first, last = ends[:, 0].searchsorted(junction.pos + slack + junction.interval)
        low, high = junction.other_pos + slack + junction.other_interval
        return bool(np.any((ends[first:last, 1] >= low) & (ends[first:last, 1] < high)))

    def _key(self, junction: Junction) -> tuple[str, str, str]:
        return junction.type, self._name(junction.chrom), self._name(junction.other_chrom)
