"""One sample's calls from a table with a row per mutation, such as a MAF, which may hold a whole cohort."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.core.samples import SampleNames
from vafscope.files.remembered import remembered
from vafscope.files.rows import MISSING
from vafscope.files.table import Table, column_key, describe_opening, find_table
from vafscope.genome.builds import build_lengths
from vafscope.read import pairtree
from vafscope.read.caller_verdicts import UNSET, FilterRule, Pairing, ReadOptions, doubt
from vafscope.read.callers import CALLERS, OTHER, recognise
from vafscope.read.calls import FAILED_FILTER, NOT_FILTERED, NOT_SOMATIC, Calls, Tally
from vafscope.read.facts import constant_facts
from vafscope.read.sample_column import row_labels, rows_by_label, sample_column
from vafscope.read.sample_names import Labels, find_tumour, listing, several_tumours
from vafscope.read.table_formats import PAIRTREE, TableFormat, column_roles, table_format
from vafscope.read.table_mutations import RoleRows, normal_counts, table_mutations
from vafscope.read.vcf_columns import header_names_a_normal
from vafscope.read.vcf_text import contig_lengths
from vafscope.support.arrays import Flags, Integers, Texts
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_RECORDS

# Besides "somatic": a missing or undecided status, and VarDict's two grades.
_SOMATIC = MISSING | {"somatic", "unknown", "strongsomatic", "likelysomatic"}
# What vcf2maf, MuTect and panels write in place of a matched normal's name.
_NO_NORMAL = re.compile(r"normal|unknown|unmatched.*|.*pool.*").fullmatch
_NORMAL_ROLES = ("normal", "normal_alt_reads", "normal_ref_reads", "normal_depth")
# One sample's table repeats a site here and there. Joined biopsies repeat their whole trunk.
_MAX_REPEATED_SHARE, _MIN_REPEATS = 0.25, 10


@dataclass(frozen=True)
class MutationTable:
    """All rows of a file."""

    kind: TableFormat
    roles: Mapping[str, str]
    header: str  # its comments, as a VCF would have them
    mutations: Mutations
    not_somatic: Flags
    shows_normal: Flags
    texts: dict[str, Texts]  # by role, for those that describe a sample or a verdict
    labels: Labels
    rows_of: dict[str, Integers]
    patient_of: dict[str, str]


def open_mutation_table(path: Path, names: SampleNames, options: ReadOptions) -> MutationTable | None:
    """None if the file is no such table. A cohort's table is parsed once, however many of its samples are read."""
    if (found := _recognise(path, options.columns)) is None:
        return None
    table, kind, roles = found
    sample_key = roles.get("sample")
    if sample_key is None and kind is not PAIRTREE:
        used = {*roles.values(), *kind.marks} - {roles.get("patient", "")}
        sample_key = sample_column(table, used, roles.get("chrom", ""), names)
    parsed = _parse(path, options.columns, sample_key)
    if len(parsed.rows_of) == 1:
        _parse.forget_latest()
    return parsed


def table_calls(table: MutationTable, file: str, names: SampleNames, options: ReadOptions) -> Calls:
    label = _own_label(table, file, names)
    rows = table.rows_of.get(label, np.zeros(0, int))
    mutations, tally = table.mutations[rows], Tally(file)
    cells = {role: column[rows] for role, column in table.texts.items()}
    callers = recognise(table.header)
    # Without a header, the caller could be any.
    rule = FilterRule(CALLERS if callers == [OTHER] else callers, options)

    tally.records = len(rows)
    kept = np.ones(len(rows), bool)
    verdicts = cells.get("filter", cells.get("allele_filter"))
    if verdicts is not None:
        rule.allow_sample_marks(set(verdicts))
        refused = rule.refused(verdicts.tolist())
        kept = tally.sift(kept, FAILED_FILTER, np.array([verdict in refused for verdict in verdicts], bool))
        if rule.unset_fails:
            kept = tally.sift(kept, NOT_FILTERED, verdicts == UNSET)
    kept = tally.sift(kept, NOT_SOMATIC, table.not_somatic[rows])
    if table.kind.row_per_transcript:
        kept = tally.sift(kept, "repeated for another transcript", _other_transcripts(mutations))
    kept = tally.sift_counts(kept, mutations.alt_reads, mutations.depth)
    if not label:
        _refuse_pooled(mutations[kept], file)

    notes = [callers[0].note] if callers[0].note else []
    if "Funcotator" in table.header and "filter" not in cells:
        notes.append("Funcotator keeps filtered calls unless told not to, and this MAF has no FILTER column.")
    raw = rule.all_unset or (verdicts is None and "##filtering_status=Warning" in table.header)
    reason = doubt(callers[0], raw, _pairing(table, rows), names, options)
    facts = constant_facts({role: cells[role].tolist() for role in ("purity", "ploidy") if role in cells})
    if facts.purity is None and any(cells.get("purity", ())):
        notes.append("The table's purity column was not used, since it does not hold one purity from 0 to 1.")
    if options.columns and not any(column_key(name) in table.roles.values() for _, name in options.columns):
        notes.append("The table has none of the columns that --columns names, so its usual ones were read.")
    source = tally.source(table.kind.name, label or None, rule, notes, reason)
    builds = set(cells.get("build", ()))
    lengths = contig_lengths(table.header)
    if len(builds) == 1 and not any(lengths.values()):
        lengths |= build_lengths(builds.pop())
    return Calls(mutations[kept], source, facts, lengths, table.mutations.reach)


@remembered
def _recognise(path: Path, columns: tuple[tuple[str, str], ...]) -> tuple[Table, TableFormat, dict[str, str]] | None:
    named = dict(columns)
    table = find_table(path, lambda keys: table_format(keys, named))
    if table is None or (kind := table_format(set(table.keys), named)) is None:
        return None
    # One run may mix tables that need the mapping with others, so it is wrong only where a part of it applies.
    absent = [name for name in named.values() if column_key(name) not in table.keys]
    if 0 < len(absent) < len(named):
        raise InputError(f"{path.name}: --columns names {listing(absent)}, which it lacks. {describe_opening(path)}")
    return replace(table, whole_rows=True), kind, column_roles(table.keys, kind, named)


@remembered
def _parse(path: Path, columns: tuple[tuple[str, str], ...], sample_key: str | None) -> MutationTable:
    found = _recognise(path, columns)
    assert found
    table, kind, roles = found
    chunks = table.chunks([*roles.values(), *filter(None, [sample_key])], MAX_RECORDS)
    if kind is PAIRTREE:
        chunks = map(partial(pairtree.row_per_sample, parameters=pairtree.read_parameters(path)), chunks)
        sample_key, roles = "sample", roles | {"filter": "filter"}

    parts, samples, patients = [], [], []
    not_somatic, shows_normal = [np.zeros(0, bool)], [np.zeros(0, bool)]
    kept_roles = [role for role in ("filter", "allele_filter", "purity", "ploidy", "build") if role in roles]
    kept_texts: dict[str, list[Texts]] = {role: [texts([])] for role in kept_roles}
    for chunk in chunks:
        rows = RoleRows(chunk, roles)
        parts.append(table_mutations(rows, kind))
        not_somatic.append(rows.test("status", lambda status: status not in _SOMATIC))
        chunk_samples, chunk_patients = row_labels(chunk, sample_key, roles.get("patient"))
        shows_normal.append(_shows_normal(rows, chunk_samples))
        samples += chunk_samples
        patients += chunk_patients
        for role, column in kept_texts.items():
            column.append(rows.text(role, MISSING - {UNSET}))
    return MutationTable(
        kind,
        roles,
        re.sub(r"^## ", "##", table.comments, flags=re.MULTILINE),  # Funcotator puts a space into the VCF's lines
        Mutations.join(parts),
        np.concatenate(not_somatic),
        np.concatenate(shows_normal),
        {role: np.concatenate(column) for role, column in kept_texts.items()},
        *rows_by_label(samples, patients),
    )


def _own_label(table: MutationTable, file: str, names: SampleNames) -> str:
    label = find_tumour(table.labels, names, file) if any(table.rows_of) else None
    if label is None and len(table.rows_of) > 1:
        raise several_tumours(file, table.rows_of)
    return label or next(iter(table.rows_of), "")


def _shows_normal(rows: RoleRows, samples: Sequence[str]) -> Flags:
    named = rows.test("normal", lambda name: name not in MISSING and not _NO_NORMAL(name))
    named &= rows.text("normal") != texts(samples)
    pooled = rows.test("normal", lambda name: "pool" in name)
    return named | ((normal_counts(rows)[1] > 0) & ~pooled)


def _pairing(table: MutationTable, rows: Integers) -> Pairing:
    if table.shows_normal[rows].any() or header_names_a_normal(table.header):
        return Pairing.SHOWN
    if "##tumor_sample=" in table.header:
        return Pairing.ABSENT
    return Pairing.NOT_SHOWN if any(role in table.roles for role in _NORMAL_ROLES) else Pairing.UNRECORDED


def _other_transcripts(mutations: Mutations) -> Flags:
    """All rows of a mutation but the first that changes a protein, or else the first."""
    columns = (mutations.chrom, mutations.pos.tolist(), mutations.ref, mutations.alt)
    changes = list(zip(*columns, strict=True))
    best_last = np.argsort(mutations.gene == "", kind="stable")[::-1].tolist()
    others = np.ones(len(mutations), bool)
    others[list({changes[row]: row for row in best_last}.values())] = False
    return others


def _refuse_pooled(mutations: Mutations, file: str) -> None:
    placed = mutations.pos != UNKNOWN
    place = (mutations.chromosomes[1].astype(np.int64) << 41) + mutations.pos
    place, reads = place[placed], mutations.alt_reads[placed] + (mutations.depth[placed].astype(np.int64) << 31)
    order = np.lexsort((reads, place))
    repeats = np.sum((np.diff(place[order]) == 0) & (np.diff(reads[order]) != 0))
    if repeats > max(_MIN_REPEATS, _MAX_REPEATED_SHARE * len(place)):
        raise InputError(
            f"{file}: {repeats} rows repeat a site with other read counts, as those of several samples do. "
            "Keep one sample, or name the column that tells them apart with --columns sample=NAME."
        )
