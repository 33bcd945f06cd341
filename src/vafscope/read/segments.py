"""Copy-number segments from any supported tool, told apart by content."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vafscope.core.mutations import UNKNOWN
from vafscope.core.samples import Sample, SampleNames, TumourFacts
from vafscope.core.segments import Segments
from vafscope.files.rows import Rows
from vafscope.genome.assembly import shown_assembly
from vafscope.genome.chromosomes import chromosome_name, indexed_chromosomes
from vafscope.read import segment_formats as formats
from vafscope.read.copy_numbers import WholeCopies, whole_copies
from vafscope.read.facts import FACT_KEYS, constant_facts, keyed_values
from vafscope.read.sample_names import find_own
from vafscope.read.segment_formats import SegmentFormat
from vafscope.read.segment_tables import SegmentRows, read_segment_table
from vafscope.read.segment_vcfs import read_segment_vcf
from vafscope.read.vcf_text import contig_lengths, is_vcf
from vafscope.support.errors import InputError

# Outside this range of mean copy number, the column holds something else, such as a state's code or a ratio.
_PLAUSIBLE_PLOIDY = (0.9, 10)
# One sample's segments overlap here and there. Two samples' cover each base about twice.
_MAX_MEAN_LAYERS = 1.5


def read_segments(path: Path, names: SampleNames) -> Segments:
    parsed = _segment_rows(path, names)
    kind, label = parsed.kind, find_own(parsed.labels, names, path.name)
    rows = parsed.rows[parsed.rows_of[label].tolist()]
    first, last = rows.whole("start"), rows.whole("end")
    if (bad := (first == UNKNOWN) | (last < first)).any():
        raise InputError(f"{path.name}, line {rows.lines[bad.argmax()]}: the segment needs a start, then an end.")
    facts = _stated_facts(rows, parsed.header)
    copies = _copy_numbers(rows, kind)
    subclonal = np.any([copies.fractional, *map(rows.flag, kind.subclonal_flags)], axis=0)
    if kind.subclonal:
        subclonal |= kind.subclonal(rows, facts.purity)
    segments = Segments(
        file=path.name,
        format=kind.name,
        chrom=rows.text("chrom"),
        start=first + 1 if kind.zero_based else first,
        end=last,
        total=copies.total,
        minor=copies.minor,
        subclonal=subclonal,
        sample=label or None,
        facts=facts,
        contig_lengths=contig_lengths(parsed.header),
    )
    if kind is formats.FREEC:
        segments = _with_freec_baseline(segments, rows)
    elif kind.lists_only_changes:
        segments = replace(segments, gaps=(2, 1), notes=[f"Regions that {kind.name} does not list were taken as 1+1."])
    return _checked(segments)


def with_table_segments(sample: Sample, path: Path, alone: bool) -> Sample:
    """The sample, with the cohort's segments if they list it. One that is `alone` may have any name in them."""
    if sample.segments:
        return sample
    labels = _segment_rows(path, sample.names).labels
    if labels.find(sample.names, own_file=False) or (alone and len(labels.all) == 1):
        return replace(sample, segments=path)
    if not any(labels.all):
        raise InputError(f"{path.name}: segments for several samples need a column that names each row's sample.")
    return replace(sample, notes=(*sample.notes, "The cohort's segments do not list this sample."))


def _segment_rows(path: Path, names: SampleNames) -> SegmentRows:
    return read_segment_vcf(path) if is_vcf(path) else read_segment_table(path, names)


def _stated_facts(rows: Rows, header: str) -> TumourFacts:
    in_header = {key: [value] for key, value in keyed_values(header.splitlines()).items()}
    facts = constant_facts(in_header | {key: rows.cells[key] for key in FACT_KEYS if key in rows})
    # ClinCNV's purity is the share of all cells that its most widespread change has.
    largest = np.fmax.reduce(rows.number(formats.CLINCNV_CLONALITY))
    return facts.completed_by(TumourFacts(float(largest))) if 0 < largest <= 1 else facts


def _copy_numbers(rows: Rows, kind: SegmentFormat) -> WholeCopies:
    major, minor, total = (rows.number(key) for key in (kind.major, kind.minor, kind.total))
    if kind.major_share:
        major = total * rows.number(kind.major_share)
    elif kind is formats.FREEC:
        minor = np.array([_genotype_minor(genotype) for genotype in rows.text("genotype")])
    # PURPLE's estimates can dip below zero.
    return whole_copies(rows, major, minor, total, allow_negative=kind.name == "PURPLE")


def _genotype_minor(genotype: str) -> float:
    alleles = genotype.upper()
    return min(alleles.count("A"), alleles.count("B")) if alleles and not alleles.strip("AB") else np.nan


def _with_freec_baseline(segments: Segments, rows: Rows) -> Segments:
    """Control-FREEC lists only what differs from the ploidy that it was run with."""
    status = np.array([cell.lower() for cell in rows.cells["status"]])
    expected = np.select([status == "gain", status == "loss"], [1, -1], 0)
    names, index = indexed_chromosomes(segments.chrom, chromosome_name)
    autosomal = np.isin(names, shown_assembly([dict.fromkeys(names, 0)]).autosomes)[index]
    if (np.sign(segments.total - 2) != expected)[autosomal].any():
        return replace(
            segments, notes=["Control-FREEC's ploidy was not 2, so the regions it does not list are unknown."]
        )
    minor = 1 if "genotype" in rows else UNKNOWN
    return replace(segments, gaps=(2, minor), notes=["Regions that Control-FREEC does not list were taken as diploid."])


def _checked(segments: Segments) -> Segments:
    lengths = (segments.end - segments.start + 1) * (segments.total != UNKNOWN)
    if not lengths.any():
        raise InputError(f"{segments.file}: no segment has a copy number. The fit may have failed.")
    ploidy = np.average(segments.total, weights=lengths)
    if (
        segments.format != formats.FREEC.name
        and not segments.gaps
        and not _PLAUSIBLE_PLOIDY[0] <= ploidy <= _PLAUSIBLE_PLOIDY[1]
    ):
        raise InputError(f"{segments.file}: a mean copy number of {ploidy:.3g} is not plausible. Give whole copies.")
    if _mean_layers(segments) > _MAX_MEAN_LAYERS:
        raise InputError(
            f"{segments.file}: the segments cover the genome more than once, as those of several samples or fits do. "
            "Keep one, or name the column that tells them apart `sample`."
        )
    notes = list(segments.notes)
    if (segments.minor == UNKNOWN).all():
        notes.append(
            "The segments give total copy number only, so 1+1 cannot be told from 2+0. "
            "Mutations were allowed any multiplicity up to the total."
        )
    if np.average(segments.subclonal, weights=lengths) > 0.5:
        notes.append("Most of the genome has subclonal or fractional copy number. Check the copy-number fit.")
    return replace(segments, notes=notes)


def _mean_layers(segments: Segments) -> float:
    """How many distinct segments cover a base that any covers."""
    offset = indexed_chromosomes(segments.chrom, chromosome_name)[1].astype(np.int64) << 41
    rows = [offset + segments.start, offset + segments.end + 1, segments.total, segments.minor]
    start, end, _, _ = np.unique(rows, axis=1)
    covered_before = np.maximum.accumulate(np.append(0, end[:-1]))
    newly_covered = (end - np.maximum(start, covered_before)).clip(min=0)
    return float((end - start).sum() / max(newly_covered.sum(), 1))
