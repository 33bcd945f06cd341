"""A patient's clones, tree and mutations as text."""

import re
from collections.abc import Iterator

import numpy as np

from vafscope.core.mutations import UNKNOWN, texts
from vafscope.core.patient import Change, Clone, Patient
from vafscope.files import tsv
from vafscope.patient.stage import Joined
from vafscope.report.exports import PYCLONE_COLUMNS, pyclone_ids

_OWN_COLUMNS = ("clone", "parent", "parent_support", "mutations")
# It stands last, so that the biopsies' columns keep their places.
_ORIGIN = "origin"


def clone_lines(record: Patient) -> Iterator[str]:
    names = [biopsy.sample for biopsy in record.biopsies]
    header = [*_OWN_COLUMNS, *(f"{name}{end}" for name in _apart(names) for end in ("", "_lo", "_hi")), _ORIGIN]
    yield from tsv.row_lines(header, [])
    for clone in record.clones:
        numbers = (end for fraction in clone.fractions for end in (fraction.value, fraction.lo, fraction.hi))
        cells = map(tsv.number_cell, (clone.parent_support, clone.mutations, *numbers))
        yield "\t".join([clone.name, clone.parent or "", *cells, clone.origin]) + "\n"


def change_lines(record: Patient) -> Iterator[str]:
    return tsv.row_lines(list(Change.model_fields), [[value for _, value in change] for change in record.changes])


def newick(record: Patient) -> str:
    """Every clone is a named node, and a branch's length is its mutations."""

    def subtree(clone: Clone) -> str:
        children = [subtree(other) for other in record.clones if other.parent == clone.name]
        return (f"({','.join(children)})" if children else "") + f"clone{clone.name}:{clone.mutations}"

    return f"{subtree(record.clones[0])};\n"


def mutation_lines(joined: Joined) -> Iterator[str]:
    assert joined.matched and joined.fit
    fit, labels = joined.fit, texts([*(clone.name for clone in joined.record.clones), "tail"])
    for start in range(0, len(fit.clone), tsv.ROWS_AT_ONCE):
        rows = slice(start, start + tsv.ROWS_AT_ONCE)
        sites, counts = joined.matched.sites[rows], joined.matched.counts[rows]
        columns = {
            "chrom": tsv.text_cells(sites.chrom),
            "pos": tsv.whole_cells(sites.pos),
            **{name: tsv.text_cells(getattr(sites, name)) for name in ("ref", "alt")},
            "clone": labels[fit.clone[rows]].tolist(),
            "p_clone": tsv.number_cells(fit.p_clone[rows]),
            "lost": np.where(fit.lost[rows], "yes", "no").tolist(),
            **{name: tsv.text_cells(getattr(sites, name)) for name in ("gene", "protein_change", "mutation_id")},
        }
        alt_reads = np.where(counts.listed, counts.alt_reads, UNKNOWN).astype(int)
        for column, biopsy in enumerate(joined.record.biopsies):
            columns[tsv.text_cell(f"{biopsy.sample}_alt_reads")] = tsv.whole_cells(alt_reads[:, column])
            columns[tsv.text_cell(f"{biopsy.sample}_depth")] = tsv.whole_cells(counts.depth[:, column].astype(int))
        yield from tsv.lines(columns, header=start == 0)


def pyclone_lines(joined: Joined) -> Iterator[str]:
    """A row for every biopsy, since PyClone-VI drops a mutation that lacks one. Its README asks for zeros there."""
    yield "\t".join(PYCLONE_COLUMNS) + "\n"
    if joined.matched is None:
        return
    usable = joined.matched.sites.autosomal & (joined.matched.counts.minor_cn != UNKNOWN).all(axis=1)
    ids = pyclone_ids(joined.matched.sites, np.flatnonzero(usable))
    for column, biopsy in enumerate(joined.record.biopsies):
        counts = joined.matched.counts[usable].of_biopsies([column])
        ref_reads = counts.depth.clip(min=0) - counts.alt_reads
        numbers = (ref_reads, counts.alt_reads, counts.normal_cn, counts.major_cn, counts.minor_cn)
        sample, purity = ([cell] * len(ids) for cell in (tsv.text_cell(biopsy.sample), f"{biopsy.purity:.4g}"))
        cells = [ids, sample, *(tsv.whole_cells(each[:, 0].astype(int)) for each in numbers), purity]
        yield from tsv.lines(dict(zip(PYCLONE_COLUMNS, cells, strict=True)), header=False)


def _apart(names: list[str]) -> list[str]:
    """A sample that is named like another column gets a prefix."""
    clash = re.compile("|".join([*_OWN_COLUMNS, _ORIGIN, *(f"{re.escape(name)}_(lo|hi)" for name in names)])).fullmatch
    return [f"sample_{name}" if clash(name) else name for name in names]
