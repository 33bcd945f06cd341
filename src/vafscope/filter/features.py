"""Reading a VCF for the filter. Positions, sample names and our own annotations never become features."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from pathlib import Path

import numpy as np

from vafscope.core.mutations import UNKNOWN
from vafscope.core.samples import SampleNames
from vafscope.filter.call_sets import CallSet
from vafscope.filter.feature_sets import DECLARED, GENERAL_TERMS, RELATIVE, FeatureSet
from vafscope.filter.field_terms import FieldReader
from vafscope.filter.flags import caller_verdict
from vafscope.filter.header_fields import header_fields
from vafscope.filter.scanning import Places, sample_numbers
from vafscope.read.callers import FILTER_MARK, LAYOUTS, STRUCTURAL_LAYOUTS, Layout, recognise, structural_caller
from vafscope.read.junctions import KINDS, STRUCTURAL, Junction, Site, events, kind_of, mate_of
from vafscope.read.vcf import positions
from vafscope.read.vcf_columns import columns_from_reads, tumour_and_normal
from vafscope.read.vcf_counts import read_counts
from vafscope.read.vcf_text import ALT, FILTER, ID, INFO, QUAL, REF, Record, Vcf, open_vcf
from vafscope.support.arrays import Floats, distinct
from vafscope.support.errors import InputError

_SUBSTITUTIONS = ("CA", "CG", "CT", "TA", "TC", "TG")
_SHORT = 100
_COMPLEMENT = str.maketrans("ACGT", "TGCA")
_ALLELE_FEATURES = ("length_change", *(">".join(change) for change in _SUBSTITUTIONS), "from_purine", "several_alleles")
_COUNT_FEATURES = ("QUAL", "alt_reads", "depth", "vaf", "normal_alt_reads", "normal_depth", "normal_vaf")
_JUNCTION_FEATURES = ("inverted", "short_length")
BUILT_IN = (*_COUNT_FEATURES, *_ALLELE_FEATURES, *_JUNCTION_FEATURES)
_READ_COUNTS = ("alt_reads", "depth", "normal_alt_reads", "normal_depth")
_LARGEST = 1e30


def caller_of(vcf: Vcf) -> str:
    name = structural_caller(vcf.opening) or recognise(vcf.opening)[0].name
    source = re.search(r"^##source=([\w.-]+)", vcf.header, re.MULTILINE)
    return without_version(source[1]) if name == "unknown" and source else name


def without_version(caller: str) -> str:
    return re.sub(r"(?<=.)[-_]v?\d[\w.-]*$", "", caller)


def declared_features(caller: str) -> list[str]:
    return next((each for each in DECLARED if each.caller == caller), FeatureSet(caller, GENERAL_TERMS)).features


def offered_features(declared: Sequence[str], headers: Iterable[str]) -> list[str]:
    """All that a filter for these files could use. A count of reads is also offered over the median depth."""
    fields = {field.feature: field.counts_reads for header in headers for field in header_fields(header)}
    known = {name.replace("[0]", "") for name in declared}
    relative = [*_READ_COUNTS, *(name for name, counts_reads in fields.items() if counts_reads)]
    terms = [*declared, *(name for name in fields if name not in known)]
    spelt = {name.replace("[0]", ""): name for name in terms}
    return [*_in_order(terms), *(spelt.get(name, name) + RELATIVE for name in relative)]


def read_call_set(
    path: Path, wanted: SampleNames, features: Iterable[str] | None = None, keep_sites: bool = False
) -> CallSet:
    """With the built-in features and the given ones, or else all that the file offers."""
    vcf = open_vcf(path)
    if not vcf.first_record:
        raise InputError(f"{path.name}: the file holds no records. Check the step that wrote it.")
    caller = caller_of(vcf)
    features = offered_features(declared_features(caller), [vcf.header]) if features is None else features
    plain = dict.fromkeys(name.removesuffix(RELATIVE) for name in features)
    terms = [name for name in plain if name not in BUILT_IN]
    layouts = (*STRUCTURAL_LAYOUTS, *LAYOUTS) if structural_caller(vcf.opening) else LAYOUTS
    tumour, normal = tumour_and_normal(vcf, path, wanted, layouts)
    reader, filtered_before = FieldReader(terms, tumour, normal), FILTER_MARK in vcf.header

    # Grown in place, since joining blocks would need twice the memory.
    matrix, kinds, verdict, size = bytearray(), [], [], 0
    sites: list[Site] = []
    mates: dict[int, tuple[str, str]] = {}
    verdicts: dict[str, int] = {}
    for records in vcf.batches:
        pairs, pair = distinct(list(map(itemgetter(REF, ALT), records)))
        kinds.append(np.array([kind_of(*each) for each in pairs], np.int8)[pair])
        pos, junctions = positions(records, path.name), np.zeros((len(records), len(_JUNCTION_FEATURES)), np.float32)
        if keep_sites:
            sites += map(Site.of, records, pos.tolist())
        for row in np.flatnonzero(kinds[-1] == KINDS.index(STRUCTURAL)).tolist():
            mates[size + row] = records[row][ID], mate_of(records[row][INFO])
            junctions[row] = _junction_features(Site.of(records[row], int(pos[row])))
        own, index = distinct(list(map(caller_verdict if filtered_before else itemgetter(FILTER), records)))
        verdict.append(np.array([verdicts.setdefault(each, len(verdicts)) for each in own], np.int32)[index])
        columns = [
            *_count_features(records, tumour, normal, layouts),
            *reader.features(records, own, index),
            *np.array([_allele_features(*each) for each in pairs], np.float32)[pair].T,
            *junctions.T,
        ]
        matrix += np.array(columns, np.float32).clip(-_LARGEST, _LARGEST).T.tobytes()
        size += len(records)

    table = np.frombuffer(matrix, np.float32).reshape(size, -1)
    if tumour is not None and normal is not None:
        in_tumour, in_normal = (np.nan_to_num(table[:, start : start + 2].T).astype(int) for start in (1, 4))
        columns_from_reads(vcf, {tumour: in_tumour, normal: in_normal}, tumour, normal)
    return CallSet(
        file=path.name,
        caller=caller,
        names=_in_order(terms),
        features=table,
        kind=np.concatenate(kinds),
        event=events(size, mates),
        verdicts=list(verdicts),
        verdict=np.concatenate(verdict),
        sites=sites,
    )


def _in_order(terms: Iterable[str]) -> list[str]:
    return [*_COUNT_FEATURES, *terms, *_ALLELE_FEATURES, *_JUNCTION_FEATURES]


def _count_features(
    records: Sequence[Record], tumour: int | None, normal: int | None, layouts: Sequence[Layout]
) -> list[Floats]:
    columns = [sample_numbers(list(map(itemgetter(QUAL), records)), ["QUAL"], Places.of({"QUAL": 1}))[:, 1]]
    in_normal = np.full((2, len(records)), UNKNOWN) if normal is None else read_counts(records, normal, layouts)
    for counts in (read_counts(records, tumour, layouts), in_normal):
        alt, depth = np.where(counts == UNKNOWN, np.nan, counts)
        columns += [alt, depth, alt / np.maximum(depth, 1)]
    return columns


def _allele_features(ref: str, alts: str) -> list[float]:
    ref, alt = ref.upper(), alts.partition(",")[0].upper()
    from_purine = ref in ("A", "G") and len(alt) == 1
    change = (ref + alt).translate(_COMPLEMENT) if from_purine else ref + alt
    length = len(alt) - len(ref) if alt.isalpha() else 0
    return [length, *(change == known for known in _SUBSTITUTIONS), from_purine, "," in alts]


def _junction_features(site: Site) -> tuple[bool, int]:
    """Self-primed strands make inverted junctions, and misalignment very short ones.

    Size and type are otherwise left out, since a filter would learn those of its sources' planted variants.
    """
    junction = Junction.of(site)
    length = junction.other_pos - junction.pos if junction.type in ("DEL", "DUP", "INV") else _SHORT
    return junction.type == "INV", min(length, _SHORT)
