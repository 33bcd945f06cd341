"""A VCF or BCF file as a header and runs of records, split into columns.

pysam decodes BCF. Text is split here, because htslib drops a whole file over one mistyped field that
nobody needs, such as VarScan's `27.38%`, and cannot read plain gzip through pysam.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from vafscope.files.reading import first_bytes, text_blocks
from vafscope.genome.chromosomes import chromosome_name
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_HEADER_BYTES, MAX_RECORDS, MAX_SAMPLE_COLUMNS

CHROM, POS, ID, REF, ALT, QUAL, FILTER, INFO, FORMAT, SAMPLES = range(10)
_BCF_BATCH = 5000
Record = list[str]
# In a pipeline, a filter that failed leaves only its message, so that the sample fails and the cohort goes on.
FAILURE_MARK = "##vafscope_failure="
_VCF_START = re.compile(rb"\A(BCF\x02|\W*##fileformat=VCF)|^#CHROM\s+POS\s+(ID\s|REF\s+ALT\s+FILTER)", re.MULTILINE)


def is_vcf(path: Path) -> bool:
    return _starts_a_vcf(first_bytes(path))


def _starts_a_vcf(start: bytes) -> bool:
    return bool(_VCF_START.match(start) or (b"#CHROM" in start and _VCF_START.search(start)))


@dataclass(frozen=True)
class Vcf:
    file: str
    header: str  # the lines before #CHROM
    samples: list[str]
    first_record: str
    batches: Iterator[list[Record]]

    @property
    def opening(self) -> str:
        """What a caller is recognised by."""
        return self.header + self.first_record


def open_vcf(path: Path) -> Vcf:
    start = first_bytes(path)
    if not _starts_a_vcf(start):
        raise InputError(f"{path.name}: not a VCF or BCF file.")
    if failure := re.match(rf"##fileformat.*\n{FAILURE_MARK}(.*)", start.decode(errors="replace")):
        raise InputError(failure[1])
    blocks = _bcf_blocks(path) if start.startswith(b"BCF") else text_blocks(path)
    header: list[str] = []
    for block in blocks:
        if columns := re.search(r"^#CHROM.*\n?", block, re.MULTILINE):
            break
        header.append(block)
        if sum(map(len, header)) > MAX_HEADER_BYTES:
            raise InputError(f"{path.name}: no #CHROM line within the limit of {MAX_HEADER_BYTES:,} bytes.")
    else:
        raise InputError(f"{path.name}: the VCF header has no #CHROM line. The file may be truncated.")
    names = columns[0].rstrip("\n").split("\t")
    if len(names) <= INFO:
        raise InputError(f"{path.name}: not valid VCF, since the #CHROM line lacks eight tab-separated columns.")
    if len(names) > SAMPLES + MAX_SAMPLE_COLUMNS:
        raise InputError(f"{path.name}: more than the limit of {MAX_SAMPLE_COLUMNS} sample columns.")
    while len(names) > INFO + 1 and not names[-1].strip():
        names.pop()
    text = "".join(header) + block[: columns.start()]
    batches = _batches(path.name, chain([block[columns.end() :]], blocks), len(names), text.count("\n") + 1)
    first = next(batches, [])
    first_record = "\t".join(first[0]) if first else ""
    return Vcf(path.name, text, names[SAMPLES:], first_record, chain([first] if first else [], batches))


def _batches(file: str, blocks: Iterator[str], width: int, lines_read: int) -> Iterator[list[Record]]:
    for block in blocks:
        lines = block.split("\n")
        unfinished = lines[-1] or lines.pop()
        records = [line.split("\t") for line in lines]
        if unfinished and _is_cut(records[-1], width):
            raise InputError(f"{file}: the last record stops part-way, so the file is truncated. Copy it again.")
        if set(map(len, records)) != {width} or any(name[:1] in "#" for name in set(map(itemgetter(CHROM), records))):
            records = list(_regular(file, records, width, lines_read))
        lines_read += len(lines)
        if records:
            yield records


def _is_cut(record: Record, width: int) -> bool:
    """Judge a last line that has no line end, which some tools leave out."""
    if not "".join(record).strip():
        return False
    if len(record) < width or not record[-1] or record[-1][-1] in ":,;=":
        return True
    return width > SAMPLES and record[-1].count(":") < record[FORMAT].count(":")


def _regular(file: str, records: list[Record], width: int, lines_read: int) -> Iterator[Record]:
    for line, record in enumerate(records, lines_read + 1):
        if record[0].startswith("#CHROM"):
            raise InputError(f"{file}, line {line}: a second header. Join VCFs with `bcftools concat`.")
        if record[0].startswith("#") or not "".join(record).strip():
            continue
        if len(record) < width or "".join(record[width:]).strip():
            raise InputError(
                f"{file}, line {line}: {len(record)} columns where the header has {width}. "
                "The file is truncated or is not valid VCF."
            )
        yield record[:width]


def _bcf_blocks(path: Path) -> Iterator[str]:
    import pysam

    pysam.set_verbosity(0)
    try:
        with pysam.VariantFile(str(path.resolve())) as bcf:
            yield str(bcf.header)
            for _ in range(MAX_RECORDS // _BCF_BATCH + 1):
                if not (block := "".join(map(str, islice(bcf, _BCF_BATCH)))):
                    return
                yield block
            raise InputError(f"{path.name}: more than the limit of {MAX_RECORDS:,} records.")
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"{path.name}: the BCF file is truncated or damaged. Copy it again.") from error


def info_values(infos: Iterable[str], key: str) -> list[str]:
    """The key's value in each INFO, or empty text."""
    mark, listed = f";{key}=", list(infos)
    joined = ";" + "\n;".join(listed)
    if mark not in joined:
        return [""] * len(listed)
    # One search is quicker, where it can be told that every record has the key. Each match runs to the end of its line.
    values = re.findall(rf"{re.escape(mark)}([^;\n]*).*", joined)
    return values if len(values) == len(listed) else [info_value(info, key) for info in listed]


def info_value(info: str, key: str) -> str:
    return f";{info}".partition(f";{key}=")[2].partition(";")[0]


def contig_lengths(header: str) -> dict[str, int]:
    """By plain name, or 0. Contigs with long names are not chromosomes, and a header may have thousands."""
    found = re.findall(r"^## ?contig=<ID=([\w.]{1,12})(?:,(?:[^>\n]*,)?length=(\d{1,12})|[,>])", header, re.MULTILINE)
    return {chromosome_name(name): int(length or 0) for name, length in found}
