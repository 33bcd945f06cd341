"""Planting germline and somatic variants in a stretch of reference sequence."""

from typing import NamedTuple

import numpy as np

_SLOT = 5000  # holds one structural variant, one indel and a few SNVs
_SNVS_PER_SLOT = 4
_COMPLEMENT = str.maketrans("ACGT", "TGCA")
CONTIG = "planted"


class Edit(NamedTuple):
    """Replaces `length` bases from the 0-based `start`, on one haplotype or both."""

    start: int
    length: int
    bases: str
    haplotypes: tuple[int, ...]
    sv_type: str = ""


def reverse_complement(bases: str) -> str:
    return bases.translate(_COMPLEMENT)[::-1]


def germline_haplotypes(rng: np.random.Generator, reference: str) -> list[str]:
    """SNPs only, so that positions stay those of the reference."""
    edits = [
        _snv(rng, reference, start) for start in np.unique(rng.integers(0, len(reference), len(reference) // 1000))
    ]
    return [edited(reference, edits, haplotype) for haplotype in (0, 1)]


def hidden_sequence(rng: np.random.Generator, reference: str) -> list[str]:
    """Diverged copies and displaced repeats that the reference lacks. Their reads map wrongly and make false calls."""
    pieces = []
    for _ in range(len(reference) // 150_000 + 1):
        start, donor, site = rng.integers(0, len(reference) - 4000, 3).tolist()
        changed = np.flatnonzero(rng.random(4000) < rng.uniform(0.02, 0.06))
        copy = reference[start : start + 4000]
        pieces.append(edited(copy, [_snv(rng, copy, at)._replace(haplotypes=(0,)) for at in changed.tolist()], 0))
        pieces.append(
            reference[site : site + 1000] + reference[donor : donor + 300] + reference[site + 1000 : site + 2000]
        )
    return pieces


def somatic_edits(rng: np.random.Generator, reference: str) -> list[Edit]:
    edits = []
    for slot in range(_SLOT, len(reference) - 2 * _SLOT, _SLOT):
        start, length = slot + int(rng.integers(0, 500)), int(rng.integers(300, 2500))
        kind, inner = (
            str(rng.choice(["DEL", "DUP", "INV", "INS"], p=[0.35, 0.35, 0.2, 0.1])),
            reference[start : start + length],
        )
        bases = {"DEL": "", "DUP": inner * 2, "INV": reverse_complement(inner), "INS": _random_bases(rng, length // 4)}[
            kind
        ]
        edits.append(Edit(start, 0 if kind == "INS" else length, bases, _haplotypes(rng), kind))
        places = slot + 3200 + 300 * np.arange(_SNVS_PER_SLOT + 1) + rng.integers(0, 250, _SNVS_PER_SLOT + 1)
        edits += [_snv(rng, reference, place) for place in places[:-1]]
        size, deleted = int(rng.geometric(0.35)) % 20 + 1, rng.random() < 0.5
        edits.append(
            _left_aligned(
                reference,
                Edit(int(places[-1]), size * deleted, _random_bases(rng, size * (not deleted)), _haplotypes(rng)),
            )
        )
    return edits


def edited(bases: str, edits: list[Edit], haplotype: int) -> str:
    parts, done = [], 0
    for edit in edits:
        if haplotype in edit.haplotypes and edit.start >= done:
            parts += [bases[done : edit.start], edit.bases]
            done = edit.start + edit.length
    return "".join(parts) + bases[done:]


def truth_vcf(reference: str, edits: list[Edit], structural: bool) -> str:
    lines = [
        "##fileformat=VCFv4.2",
        f"##contig=<ID={CONTIG},length={len(reference)}>",
        '##INFO=<ID=SVTYPE,Number=1,Type=String,Description="Type of structural variant">',
        '##INFO=<ID=END,Number=1,Type=Integer,Description="Second breakpoint">',
        '##INFO=<ID=COPIES,Number=1,Type=Integer,Description="Haplotypes that carry a structural variant">',
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO",
    ]
    for start, length, bases, haplotypes, kind in (edit for edit in edits if bool(edit.sv_type) == structural):
        anchor, old = reference[start - 1], reference[start : start + length]
        if kind:
            pos, ref, alt, info = start, anchor, f"<{kind}>", f"SVTYPE={kind};END={start + length}"
            info += f";COPIES={len(haplotypes)}"
        elif length == len(bases):
            pos, ref, alt, info = start + 1, old, bases, "."
        else:
            pos, ref, alt, info = start, anchor + old, anchor + bases, "."
        lines.append(f"{CONTIG}\t{pos}\t.\t{ref}\t{alt}\t.\tPASS\t{info}")
    return "\n".join(lines) + "\n"


def _left_aligned(reference: str, indel: Edit) -> Edit:
    start, bases = indel.start, indel.bases
    while start > indel.start - 40 and reference[start - 1] == (bases[-1:] or reference[start + indel.length - 1]):
        start, bases = start - 1, bases[-1:] + bases[:-1]
    return indel._replace(start=start, bases=bases)


def _snv(rng: np.random.Generator, reference: str, start: int) -> Edit:
    return Edit(int(start), 1, "ACGT".replace(reference[start], "")[rng.integers(3)], _haplotypes(rng))


def _haplotypes(rng: np.random.Generator) -> tuple[int, ...]:
    return [(0,), (1,), (0, 1)][rng.integers(3)]


def _random_bases(rng: np.random.Generator, size: int) -> str:
    return "".join(rng.choice(list("ACGT"), size))
