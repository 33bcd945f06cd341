"""Results in the formats of other tools: VCF, PyClone-VI and MultiQC."""

import json
import re
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from vafscope.adjust.usable import Use
from vafscope.clones.stage import Clustered
from vafscope.core.clones import CLONE_NAMES
from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.core.result import Result
from vafscope.files import tsv
from vafscope.files.tabix import Places
from vafscope.report.summary import summary_row
from vafscope.support.arrays import Integers, flagged

_VCF_HEADER = """\
##fileformat=VCFv4.2
##source=vafscope
##INFO=<ID=t_alt_count,Number=1,Type=Integer,Description="Variant reads in the tumour">
##INFO=<ID=t_ref_count,Number=1,Type=Integer,Description="Other reads in the tumour">
##INFO=<ID=CLONE,Number=1,Type=String,Description="Most probable of clonal, tail, and the sample's subclones and peaks">
##INFO=<ID=CLONE_P,Number=4,Type=Float,Description="Probabilities of tail, subclone1, subclone2 and clonal">
##INFO=<ID=SUBCLONE3_P,Number=1,Type=Float,Description="Probability of subclone3, where it is above 0">
##INFO=<ID=CELL_FRACTION,Number=1,Type=Float,Description="Fraction of tumour cells that carry the mutation">
##INFO=<ID=CELL_FRACTION_CI,Number=2,Type=Float,Description="Its 89% interval">
##INFO=<ID=MULTIPLICITY,Number=1,Type=Integer,Description="Mutated copies in each of those cells">
"""
_CONTIG = re.compile(r"[0-9A-Za-z!$%&+./:;?@^_|~-][0-9A-Za-z!#$%&*+./:;=?@^_|~-]*").fullmatch
_BASES = re.compile(r"[ACGTNacgtn]+").fullmatch
# A tabix index reaches this far.
_MAX_POSITION = 2**29 - 10**6
PYCLONE_COLUMNS = (
    "mutation_id",
    "sample_id",
    "ref_counts",
    "alt_counts",
    "normal_cn",
    "major_cn",
    "minor_cn",
    "tumour_content",
)


def vcf_rows(clustered: Clustered) -> Integers:
    """The mutations that a VCF can hold, in genome order. MAF's indels lack the base that VCF puts before them."""
    mutations = clustered.adjusted.mutations
    valid = (mutations.pos > 0) & (mutations.pos < _MAX_POSITION)
    valid &= ~flagged(mutations.chrom.tolist(), lambda name: not _CONTIG(name))
    for alleles in (mutations.ref, mutations.alt):
        valid &= ~flagged(alleles.tolist(), lambda allele: not _BASES(allele))
    rows = np.flatnonzero(valid)
    return rows[np.lexsort((mutations.pos[rows], mutations.chromosomes[1][rows]))]


def vcf_places(clustered: Clustered, rows: Integers) -> Places:
    """Each chromosome keeps the spelling of its first mutation."""
    mutations = clustered.adjusted.mutations
    _, first, contig = np.unique(mutations.chromosomes[1][rows], return_index=True, return_inverse=True)
    lengths = np.fromiter(map(len, mutations.ref[rows].tolist()), np.int32, len(rows))
    return Places(mutations.chrom[rows[first]].tolist(), contig, mutations.pos[rows], lengths)


def vcf_header(contigs: Sequence[str]) -> str:
    declared = "".join(f"##contig=<ID={name}>\n" for name in contigs)
    return f"{_VCF_HEADER}{declared}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


def vcf_records(clustered: Clustered, rows: Integers, places: Places) -> Iterator[list[str]]:
    mutations, names = clustered.adjusted.mutations, texts(places.contigs)
    for start in range(0, len(rows), tsv.ROWS_AT_ONCE):
        batch = slice(start, start + tsv.ROWS_AT_ONCE)
        some = rows[batch]
        reads = (mutations.alt_reads[some], mutations.depth[some] - mutations.alt_reads[some])
        site = (names[places.contig[batch]], places.pos[batch], mutations.ref[some], mutations.alt[some])
        columns = (*(column.tolist() for column in site), *map(tsv.whole_cells, reads), _clone_info(clustered, some))
        yield [
            f"{chrom}\t{pos}\t.\t{ref}\t{alt}\t.\tPASS\tt_alt_count={variant};t_ref_count={other}{clone}\n"
            for chrom, pos, ref, alt, variant, other, clone in zip(*columns, strict=True)
        ]


def _clone_info(clustered: Clustered, rows: Integers) -> list[str]:
    groups, index = np.unique(clustered.group[rows], return_inverse=True)
    own = clustered.assignment.take(groups)
    numbers = (*own.probabilities.T, own.cell_fraction, own.cell_fraction_lo, own.cell_fraction_hi, own.multiplicity)
    entries = [
        ""
        if best == UNKNOWN
        else f";CLONE={CLONE_NAMES[best]};CLONE_P={tail},{one},{two},{clonal}"
        + f";CELL_FRACTION={share};MULTIPLICITY={copies}"
        + ("" if lo == "NA" else f";CELL_FRACTION_CI={lo},{hi}")
        + ("" if three == "0" else f";SUBCLONE3_P={three}")
        for best, tail, one, two, three, clonal, share, lo, hi, copies in zip(
            own.clone.tolist(), *map(tsv.number_cells, numbers), strict=True
        )
    ]
    return texts(entries)[index].tolist()


def pyclone_lines(clustered: Clustered) -> Iterator[str]:
    """Rows without a header: the autosomal mutations whose alleles have a known, clonal copy number."""
    mutations, use, purity = clustered.adjusted.mutations, clustered.adjusted.use, clustered.result.purity
    if purity is None or purity.used is None:
        return
    excluded = np.isin(
        use, (Use.DUPLICATE, Use.PRESENT_IN_THE_NORMAL, Use.SUBCLONAL_COPY_NUMBER, Use.SUSPECTED_COPY_NUMBER_CHANGE)
    )
    major = mutations.major_cn
    rows, sample = np.flatnonzero(mutations.autosomal & (major > 0) & ~excluded), tsv.text_cell(clustered.result.sample)
    for start in range(0, len(rows), tsv.ROWS_AT_ONCE):
        some = rows[start : start + tsv.ROWS_AT_ONCE]
        reads = mutations.alt_reads[some]
        counts = (mutations.depth[some] - reads, reads, np.full(len(some), 2), major[some], mutations.minor_cn[some])
        columns = [
            pyclone_ids(mutations, some),
            [sample] * len(some),
            *map(tsv.whole_cells, counts),
            [f"{purity.used:.4g}"] * len(some),
        ]
        yield from tsv.lines(dict(zip(PYCLONE_COLUMNS, columns, strict=True)), header=False)


def pyclone_ids(mutations: Mutations, rows: Integers) -> list[str]:
    some, (names, index) = mutations[rows], mutations.chromosomes
    plain = {allele: re.sub(r"[^\w-]", "_", allele) for allele in {*some.ref.tolist(), *some.alt.tolist()}}
    sites = zip(*(column.tolist() for column in (index[rows], some.pos, some.ref, some.alt)), strict=True)
    ids = [f"{names[chrom]}:{pos}:{plain[ref]}:{plain[alt]}" for chrom, pos, ref, alt in sites]
    for place in np.flatnonzero(some.pos == UNKNOWN).tolist():
        ids[place] = f"row{rows[place] + 1}"
    for place in np.flatnonzero(some.known_by_id).tolist():
        ids[place] = tsv.text_cell(some.mutation_id[place])
    return ids


def multiqc_content(results: Sequence[Result]) -> str:
    """MultiQC puts names and cells into its page as they are, so they are escaped here."""
    headers = {
        "call": {"title": "Call", "description": "The verdict on selection"},
        "p_selection": {"title": "P(selection)", "min": 0, "max": 1, "format": "{:,.2f}"},
        "n_subclones": {"title": "Subclones", "min": 0, "max": 3, "format": "{:,.0f}"},
        "subclone1_vaf": {"title": "Subclone 1 VAF", "min": 0, "max": 0.5, "format": "{:,.3f}"},
        "subclone2_vaf": {"title": "Subclone 2 VAF", "min": 0, "max": 0.5, "format": "{:,.3f}"},
        "mutation_rate": {"title": "Mutation rate", "min": 0},
        "purity_used": {"title": "Purity", "min": 0, "max": 1, "format": "{:,.2f}"},
        "effective_depth": {"title": "Effective depth", "min": 0, "format": "{:,.0f}"},
        "n_mutations": {"title": "Mutations used", "min": 0, "format": "{:,.0f}"},
    }
    rows = {escape(tsv.guarded(result.sample)): summary_row(result) for result in results}
    content = {
        "id": "vafscope",
        "section_name": "vafscope",
        "description": "finds subclones under selection.",
        "plot_type": "table",
        "pconfig": {"id": "vafscope_table", "title": "vafscope: tumour evolution"},
        "headers": headers,
        "data": {name: {key: row[key] for key in headers if row[key] is not None} for name, row in rows.items()},
    }
    return json.dumps(content, indent=1) + "\n"


def software_versions(results: Sequence[Result]) -> str:
    """In the YAML that nf-core pipelines write. Results of several installations may be reported together."""
    versions: dict[str, set[str]] = {}
    for result in results:
        for name, version in ({"vafscope": result.vafscope_version} | result.provenance.libraries).items():
            versions.setdefault(name, set()).add(version)
    lines = [f"    {name}: {json.dumps(', '.join(sorted(found)))}\n" for name, found in sorted(versions.items())]
    return '"vafscope":\n' + "".join(lines)
