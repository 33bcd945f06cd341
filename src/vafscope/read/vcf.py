"""Passing somatic mutations from a VCF or BCF file."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.core.samples import SampleNames
from vafscope.read.caller_verdicts import UNSET, FilterRule, Pairing, ReadOptions, doubt
from vafscope.read.callers import FILTER_MARK, FILTER_WARNING, OTHER, Caller, recognise, without_contigs
from vafscope.read.calls import FAILED_FILTER, NOT_FILTERED, NOT_SOMATIC, Calls, Tally, carried_by_normal, middle_bases
from vafscope.read.population import PopulationFields
from vafscope.read.sample_names import several_tumours
from vafscope.read.vcf_annotation import Annotator, find_annotator
from vafscope.read.vcf_columns import (
    Columns,
    columns_from_reads,
    declared_columns,
    header_names_a_normal,
    looks_like_a_normal,
    marked_tumours,
)
from vafscope.read.vcf_counts import by_format, read_counts, sample_fields, whole_numbers
from vafscope.read.vcf_text import (
    ALT,
    CHROM,
    FILTER,
    INFO,
    POS,
    REF,
    Record,
    Vcf,
    contig_lengths,
    info_values,
    open_vcf,
)
from vafscope.support.arrays import Flags, Integers
from vafscope.support.errors import InputError

_PLAIN_ALLELE = re.compile(r"[ACGTN]+", re.IGNORECASE).fullmatch
# Joint callers put the normal first, and reading every column of a wide file would be slow.
_MAX_POSSIBLE_NORMALS = 12


class _Column(NamedTuple):
    """One sample's values at each kept record."""

    counts: Integers  # rows of variant reads and depth
    carries: Flags  # by its genotype


def read_vcf(path: Path, names: SampleNames, options: ReadOptions) -> Calls:
    vcf = open_vcf(path)
    lengths = contig_lengths(vcf.header)
    vcf = replace(vcf, header=without_contigs(vcf.header))
    callers, tally = recognise(vcf.opening), Tally(path.name)
    caller, rule = callers[0], FilterRule(callers, options)
    filtered_by = re.search(rf"^{FILTER_MARK}(.*)", vcf.header, re.MULTILINE)
    # Diploid genotypes miss low VAFs, so they are not consulted once our filter has judged the calls.
    genotypes = caller.compare_genotypes and not filtered_by
    declared = declared_columns(vcf, names)
    sites, unset, columns = _read_records(vcf, _columns_to_read(vcf, declared), callers, genotypes, rule, tally)
    if not len(sites):
        tally.source(caller.name, None, rule, [], None)

    kept = np.ones(len(sites), bool)
    if rule.unset_fails:
        kept = tally.sift(kept, NOT_FILTERED, unset)
    tumour, normal = _tumour_and_normal(vcf, declared, columns, caller)
    own = columns[tumour]
    if normal is not None:
        sites = replace(sites, in_normal=carried_by_normal(*columns[normal].counts))
        if genotypes:
            kept = tally.sift(kept, NOT_SOMATIC, ~own.carries | columns[normal].carries)
    alt_reads, depth = own.counts
    kept = tally.sift_counts(kept, alt_reads, depth)

    notes = [caller.note] if caller.note else []
    notes += filter_warnings(vcf.header)
    if len(vcf.samples) > 2:
        notes.append(f"The file has {len(vcf.samples)} samples, of which one was read.")
    name = " + ".join(each.name for each in callers if each is caller or not each.compare_genotypes)
    reason = doubt(caller, rule.all_unset, _pairing(vcf, caller, normal), names, options)
    source = tally.source(name, None if tumour is None else vcf.samples[tumour], rule, notes, reason)
    source.filtered_by = filtered_by[1] if filtered_by else None
    mutations = replace(sites, alt_reads=alt_reads, depth=depth)[kept]
    return Calls(mutations, source, contig_lengths=lengths, reach=mutations.reach)


def filter_warnings(header: str) -> list[str]:
    return re.findall(rf"^{FILTER_WARNING}(.*)", header, re.MULTILINE)


def _columns_to_read(vcf: Vcf, declared: Columns) -> list[int | None]:
    """None stands for INFO, in a file without samples."""
    everyone = range(len(vcf.samples))
    if declared.tumour is None:
        if len(everyone) > 2:
            raise several_tumours(vcf.file, vcf.samples)
        return list(everyone) or [None]
    if declared.normal is not None:
        return [declared.tumour, declared.normal]
    tumours = marked_tumours(vcf)
    others = [column for column in everyone if column != declared.tumour and vcf.samples[column] not in tumours]
    return [declared.tumour, *others[:_MAX_POSSIBLE_NORMALS]]


def _read_records(
    vcf: Vcf, wanted: list[int | None], callers: Sequence[Caller], genotypes: bool, rule: FilterRule, tally: Tally
) -> tuple[Mutations, Flags, dict[int | None, _Column]]:
    """The passing somatic small variants, those of them whose FILTER is unset, and the wanted columns."""
    annotator = find_annotator(vcf.header)
    population = PopulationFields(vcf.header, annotator)
    sites, unset = [], [np.zeros(0, bool)]
    parts: dict[int | None, list[_Column]] = {column: [] for column in wanted}
    for records in vcf.batches:
        tally.records += len(records)
        records = _without(records, FILTER, rule.refused(map(itemgetter(FILTER), records)), tally, FAILED_FILTER)
        records = _somatic_small_variants(records, callers, [c for c in wanted if c is not None], tally)
        if not records:
            continue
        found_sites = replace(_sites(records, vcf.file, annotator), in_population=population.marked(records))
        # As SAGE and PURPLE give the context.
        if "##INFO=<ID=TNC," in vcf.header:
            found_sites = replace(found_sites, context=middle_bases(info_values(map(itemgetter(INFO), records), "TNC")))
        sites.append(found_sites)
        unset.append(np.array([record[FILTER] == UNSET for record in records]))
        for column, found in parts.items():
            carries = np.ones(len(records), bool)
            if genotypes and column is not None:
                carries = _field_is(records, column, "GT", lambda genotype: "1" in genotype)
            found.append(_Column(read_counts(records, column), carries))
    columns = {column: _Column(*map(np.hstack, zip(*found, strict=True))) for column, found in parts.items() if found}
    return Mutations.join(sites), np.concatenate(unset), columns


def _tumour_and_normal(
    vcf: Vcf, declared: Columns, columns: Mapping[int | None, _Column], caller: Caller
) -> tuple[int | None, int | None]:
    """A column that nothing names as the normal counts as one only if its reads say so."""
    counts = {column: found.counts for column, found in columns.items() if column is not None}
    if not counts:
        return None, None
    tumour, normal = columns_from_reads(vcf, counts, declared.tumour, declared.normal)
    # A germline caller's records are mostly in the normal too, so there the reads cannot say.
    if declared.normal_is_named or caller.compare_genotypes:
        unsequenced = normal is not None and not (counts[normal][1] > 0).any() and not caller.compare_genotypes
        return tumour, None if unsequenced else normal
    others = (column for column in counts if column != tumour)
    return tumour, next((column for column in others if looks_like_a_normal(counts[column], counts[tumour])), None)


def _pairing(vcf: Vcf, caller: Caller, normal: int | None) -> Pairing:
    if normal is not None or header_names_a_normal(vcf.header):
        return Pairing.SHOWN
    if len(vcf.samples) > 1:
        return Pairing.ABSENT if len(marked_tumours(vcf)) == len(vcf.samples) else Pairing.NOT_SHOWN
    if caller.paired_in_one_column and re.search(caller.paired_in_one_column, vcf.opening, re.MULTILINE):
        return Pairing.UNRECORDED if caller is OTHER else Pairing.SHOWN
    return Pairing.NOT_SHOWN if caller.hides_pairing else Pairing.ABSENT


def _without(records: list[Record], column: int, refused: set[str], tally: Tally, reason: str) -> list[Record]:
    kept = [record for record in records if record[column] not in refused] if refused else records
    tally.drop(reason, len(records) - len(kept))
    return kept


def _keep(
    records: list[Record], column: int, accept: Callable[[str], object], tally: Tally, reason: str
) -> list[Record]:
    refused = {value for value in set(map(itemgetter(column), records)) if not accept(value)}
    return _without(records, column, refused, tally, reason)


def _somatic_small_variants(
    records: list[Record], callers: Sequence[Caller], columns: Sequence[int], tally: Tally
) -> list[Record]:
    for caller in callers:
        if caller.not_somatic:
            search = re.compile(caller.not_somatic).search
            records = _keep(records, INFO, lambda info: not search(info), tally, NOT_SOMATIC)  # noqa: B023
        if caller.somatic_status_field and columns:
            somatic = np.any([_field_is(records, c, caller.somatic_status_field, "2".__eq__) for c in columns], axis=0)
            tally.drop(NOT_SOMATIC, int((~somatic).sum()))
            records = [record for record, keep in zip(records, somatic.tolist(), strict=True) if keep]
    records = _keep(records, ALT, lambda alt: "," not in alt and "/" not in alt, tally, "several alternative alleles")
    return _keep(records, ALT, _PLAIN_ALLELE, tally, "not a small variant")


def _field_is(records: Sequence[Record], column: int, key: str, test: Callable[[str], object]) -> Flags:
    """True also for records that lack the field."""
    result = np.ones(len(records), bool)
    for rows, group in by_format(records):
        if (values := sample_fields(group, column)(key)) is not None:
            result[rows] = [bool(test(value)) for value in values]
    return result


def positions(records: Sequence[Record], file: str) -> Integers:
    pos = whole_numbers(list(map(itemgetter(POS), records)), 2**40)
    if (pos == UNKNOWN).any():
        raise InputError(f"{file}: not valid VCF, since '{records[int(pos.argmin())][POS][:40]}' is not a position.")
    return pos


def _sites(records: Sequence[Record], file: str, annotator: Annotator | None) -> Mutations:
    pos = positions(records, file)
    chrom, ref, alt = (texts(list(map(sys.intern, map(itemgetter(c), records)))) for c in (CHROM, REF, ALT))
    unread = np.zeros(len(records), np.int8)
    sites = Mutations.build(unread, unread, chrom=chrom, pos=pos, ref=ref, alt=alt)
    if annotator is None:
        return sites
    gene, protein_change = annotator.changes(list(map(itemgetter(INFO), records)))
    return replace(sites, gene=gene, protein_change=protein_change)
