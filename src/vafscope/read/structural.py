"""A sample's passing structural calls, one for each junction."""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path

import numpy as np

from vafscope.core.result import Structural, StructuralCall
from vafscope.core.samples import SampleNames
from vafscope.genome.builds import GenomeExtent
from vafscope.read.caller_verdicts import FilterRule, ReadOptions
from vafscope.read.callers import LAYOUTS, STRUCTURAL_LAYOUTS, structural_caller
from vafscope.read.junction_counts import junction_counts
from vafscope.read.junctions import KINDS, STRUCTURAL, Junction, Site, events, is_single_breakend, kind_of, mate_of
from vafscope.read.vcf import filter_warnings, positions
from vafscope.read.vcf_columns import tumour_and_normal
from vafscope.read.vcf_counts import read_counts
from vafscope.read.vcf_text import ALT, FILTER, ID, INFO, REF, Record, Vcf, contig_lengths, open_vcf
from vafscope.support.arrays import Flags, Floats
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_STRUCTURAL

_LAYOUTS = (*STRUCTURAL_LAYOUTS, *LAYOUTS)
# The normal carries a junction if it has this many of its reads, and this share of the tumour's. Tumour cells in a
# normal give fewer.
_NORMAL_READS, _NORMAL_SHARE = 2, 0.1
_SOMATIC = re.compile(r"(^|;)SOMATIC(;|$)")


def read_structural(path: Path, names: SampleNames, options: ReadOptions, genome: GenomeExtent) -> Structural:
    """`genome` is that of the sample's small variants."""
    vcf = open_vcf(path)
    caller = structural_caller(vcf.opening)
    if conflict := GenomeExtent(contig_lengths(vcf.header)).conflict(genome):
        raise InputError(
            f"{path.name}: the structural and the small calls are of different genome builds ({conflict})."
        )
    found = Structural(file=path.name, caller=caller or "unknown", notes=filter_warnings(vcf.header))
    if not (records := _passing(vcf, options)):
        return found
    tumour, normal = tumour_and_normal(vcf, path, _names_in(vcf, names), _LAYOUTS)
    if tumour is None:
        raise InputError(f"{path.name}: has no sample column, and so no read counts.")
    sites = map(Site.of, records, positions(records, path.name).tolist())
    junctions = list(map(Junction.of, sites))
    counts = junction_counts(caller, records, junctions, tumour)
    found.calls = list(_calls(records, junctions, counts, _not_somatic(records, tumour, normal)))
    return found


def _names_in(vcf: Vcf, names: SampleNames) -> SampleNames:
    """The sheet's `tumour` is a name in the file of small variants, which another caller need not use."""
    return names if names.tumour in vcf.samples else names._replace(tumour=None)


def _passing(vcf: Vcf, options: ReadOptions) -> list[Record]:
    rule, kept, any_structural = FilterRule([], options), list[Record](), False
    for records in vcf.batches:
        structural = [record for record in records if KINDS[kind_of(record[REF], record[ALT])] == STRUCTURAL]
        refused, any_structural = rule.refused(map(itemgetter(FILTER), structural)), any_structural or bool(structural)
        kept += (record for record in structural if record[FILTER] not in refused)
        if len(kept) > MAX_STRUCTURAL:
            raise InputError(f"{vcf.file}: more than the limit of {MAX_STRUCTURAL:,} passing structural calls.")
    if vcf.first_record and not any_structural:
        raise InputError(f"{vcf.file}: holds no structural variants.")
    return kept


def _not_somatic(records: Sequence[Record], tumour: int, normal: int | None) -> Flags:
    marked = np.array([bool(_SOMATIC.search(record[INFO])) for record in records])
    if marked.any() or normal is None:
        return ~marked & marked.any()
    in_tumour, in_normal = (read_counts(records, column, _LAYOUTS)[0] for column in (tumour, normal))
    return (in_normal >= _NORMAL_READS) & (in_normal >= _NORMAL_SHARE * in_tumour)


def _calls(
    records: Sequence[Record], junctions: Sequence[Junction], counts: Floats, not_somatic: Flags
) -> Iterator[StructuralCall]:
    """Some callers count the reference at each end apart, so mates are averaged."""
    mates = {row: (record[ID], mate_of(record[INFO])) for row, record in enumerate(records)}
    event = events(len(records), mates)
    means = np.array([np.bincount(event, row) for row in counts]) / np.bincount(event).clip(min=1)
    for row in np.unique(event).tolist():
        junction, single = junctions[row], is_single_breakend(records[row][ALT])
        variant, reference, efficiency = means[:, row].tolist()
        counted = not np.isnan(variant)
        use = "used" if variant > 0 else "no variant reads" if counted else "no count of reference reads"
        yield StructuralCall(
            id=mates[row][0],
            mate_id=mates[row][1] or None,
            type="SGL" if single else junction.type,
            chrom=junction.chrom,
            pos=junction.pos,
            other_chrom=None if single else junction.other_chrom,
            other_pos=None if single else junction.other_pos,
            variant_reads=variant if counted else None,
            reference_reads=reference if counted else None,
            efficiency=efficiency if counted else 1.0,
            use="not somatic" if not_somatic[row] else use,
        )
