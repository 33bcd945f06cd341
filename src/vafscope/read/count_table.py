"""Mutations from a table of read counts."""

import numpy as np

from vafscope.errors import InputError
from vafscope.limits import MAX_RECORDS
from vafscope.mutations import UNKNOWN, Mutations
from vafscope.read.calls import Calls, Tally
from vafscope.read.table import MISSING, Rows, Table
from vafscope.read.tumour_column import Wanted, several_tumours

_ALT = ("altreads", "altcounts", "altcount", "taltcount")
_REF = ("refreads", "refcounts", "refcount", "trefcount")
_DEPTH = ("depth", "tdepth", "totalreads")
_CHROM, _POS = ("chrom", "chr", "chromosome"), ("pos", "position", "start", "startposition")
_SAMPLE = ("sample", "sampleid")
# Some tables write a deletion as one base, so a column that names the type outranks the alleles.
_TYPE = ("varianttype", "type", "label")
_NOT_SNV = frozenset(("del", "ins", "indel", "deletion", "insertion", "dnp", "tnp", "onp", "mnp", "mnv"))
MAX_COPIES = 1000


def is_count_table(keys: set[str]) -> bool:
    return not keys.isdisjoint(_ALT) and not keys.isdisjoint(_DEPTH + _REF)


def read_count_table(table: Table, wanted: Wanted) -> Calls:
    sample_key = table.first_of(*_SAMPLE)
    tumour = choose_sample(table, sample_key, wanted)
    tally, parts = Tally(table.path.name), []
    keys = [table.first_of(*names) for names in (_ALT, _REF, _DEPTH, _CHROM, _POS, _TYPE)]
    for rows in table.chunks([*keys, sample_key, "ref", "alt", "majorcn", "minorcn"], MAX_RECORDS):
        if sample_key and tumour is not None:
            rows = rows.where(sample_key, tumour)
        tally.records += len(rows)
        mutations = _mutations(rows, *(key or "" for key in keys))
        parts.append(mutations[tally.sift_counts(np.ones(len(rows), bool), mutations.alt_reads, mutations.depth)])
        tally.check_size()
    return tally.calls(Mutations.join(parts), "count table", tumour, [])


def choose_sample(table: Table, key: str | None, wanted: Wanted) -> str | None:
    """The one sample to read from a table that names samples in column `key`."""
    if key is None:
        return None
    names = sorted({name for rows in table.chunks([key], MAX_RECORDS) for name in rows.cells[key]})
    chosen = wanted.among(names, table.path.name) if names else None
    if chosen is None and len(names) > 1:
        raise several_tumours(table.path.name, names)
    return chosen or next(iter(names), None)


def _mutations(rows: Rows, alt: str, ref: str, depth: str, chrom: str, pos: str, kind: str) -> Mutations:
    alt_reads = rows.whole(alt)
    total_reads = rows.whole(depth) if depth else np.where((reads := rows.whole(ref)) < 0, UNKNOWN, reads + alt_reads)
    major, minor = rows.whole("majorcn"), rows.whole("minorcn")
    if np.any(major + minor > MAX_COPIES):
        raise InputError(f"{rows.file}: a copy number is over {MAX_COPIES}. Check the major_cn and minor_cn columns.")
    known = (major != UNKNOWN) & (minor != UNKNOWN)
    mutations = Mutations.build(
        alt_reads,
        total_reads,
        chrom=rows.text(chrom),
        pos=rows.whole(pos),
        ref=rows.text("ref", MISSING - {"-"}),
        alt=rows.text("alt", MISSING - {"-"}),
        total_cn=np.where(known, major + minor, UNKNOWN).astype(np.int16),
        minor_cn=np.where(known, np.minimum(major, minor), UNKNOWN).astype(np.int16),
    )
    if kind:
        mutations.is_snv[[name.lower() in _NOT_SNV for name in rows.cells[kind]]] = False
    return mutations
