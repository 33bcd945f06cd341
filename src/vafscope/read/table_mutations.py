"""Rows of a table as mutations."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.files.rows import MISSING, Rows
from vafscope.read.calls import carried_by_normal, checked_depth, middle_bases
from vafscope.read.copy_numbers import whole_copies
from vafscope.read.population import is_common, is_dbsnp_id
from vafscope.read.table_formats import TableFormat
from vafscope.read.vcf_annotation import PROTEIN_CHANGING
from vafscope.support.arrays import Flags, Floats, Integers, Texts, flagged
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_COPIES

_NOT_SNV = frozenset(("del", "ins", "indel", "deletion", "insertion", "dnp", "tnp", "onp", "mnp", "mnv"))
_MAF_PROTEIN_CHANGES = {
    *("missense_mutation", "nonsense_mutation", "nonstop_mutation", "splice_site", "translation_start_site"),
    *("frame_shift_del", "frame_shift_ins", "in_frame_del", "in_frame_ins"),
}
_ALLELE_MISSING = MISSING - {"-"}
# Ids such as `chr1:1500`, `1_12345`, `P1:X:5500:T` and our own `1:1500:A:G`. Under four digits, a number after an
# underscore is more likely a counter.
_PLACE_IN_ID = re.compile(
    r"(?:.*?[:_])??((?:chr)?(?:[12]?\d|X|Y))(?::(\d{1,9})|_(\d{4,9}))(?:[:_]([ACGT-]+)[:_>/]([ACGT-]+))?(?:[:_].*)?"
).fullmatch
# Where a table's "reference reads" equal its depth in this share of the rows, they are its depth.
_NEARLY_ALL = 0.9
# Pairtree's chance of a variant read, for one of two copies and for the only copy. Its files write 0.499 and 0.999 too.
_DIPLOID_CHANCE, _HAPLOID_CHANCE, _CHANCE_TOLERANCE = 0.5, 1.0, 0.005


class RoleRows:
    """Rows whose columns are asked for by role. A role that the table lacks is all missing."""

    def __init__(self, rows: Rows, roles: Mapping[str, str]) -> None:
        self.rows, self._roles = rows, roles

    def __contains__(self, role: str) -> bool:
        return role in self._roles

    def text(self, role: str, missing: Collection[str] = MISSING) -> Texts:
        return self.rows.text(self._roles[role], missing) if role in self else np.full(len(self.rows), "", object)

    def whole(self, role: str) -> Integers:
        return self.rows.whole(self._roles[role]) if role in self else np.full(len(self.rows), UNKNOWN)

    def number(self, role: str) -> Floats:
        return self.rows.number(self._roles[role]) if role in self else np.full(len(self.rows), np.nan)

    def test(self, role: str, holds: Callable[[str], object]) -> Flags:
        """Whether each cell, in lower case, passes a test."""
        if role not in self:
            return np.zeros(len(self.rows), bool)
        return flagged(self.rows.cells[self._roles[role]], lambda cell: holds(cell.lower()))


def table_mutations(rows: RoleRows, kind: TableFormat) -> Mutations:
    alt_reads = rows.whole("alt_reads")
    mutations = Mutations.build(
        alt_reads,
        _depth(alt_reads, rows.whole("ref_reads"), rows.whole("depth"), kind.prefers_stated_depth),
        in_normal=carried_by_normal(*normal_counts(rows)),
        in_population=rows.test("population_frequency", is_common) | rows.test("dbsnp", is_dbsnp_id),
        context=middle_bases(rows.text("context").tolist()),
        mutation_id=rows.text("mutation_id"),
        **_changes(rows),
        **_copy_numbers(rows),
        **_protein_changes(rows),
    )
    mutations.is_snv[rows.test("type", _NOT_SNV.__contains__)] = False
    return mutations


def normal_counts(rows: RoleRows) -> tuple[Integers, Integers]:
    alt_reads = rows.whole("normal_alt_reads")
    return alt_reads, _depth(alt_reads, rows.whole("normal_ref_reads"), rows.whole("normal_depth"), False)


def _depth(alt_reads: Integers, ref_reads: Integers, stated: Integers, prefer_stated: bool) -> Integers:
    has_sum = (ref_reads != UNKNOWN) & (alt_reads != UNKNOWN)
    comparable = has_sum & (stated > 0) & (alt_reads > 0)
    if prefer_stated or (comparable.any() and np.mean((ref_reads == stated)[comparable]) > _NEARLY_ALL):
        has_sum &= stated == UNKNOWN
    return np.where(has_sum, checked_depth(alt_reads, alt_reads + ref_reads, stated), stated)


def _changes(rows: RoleRows) -> dict[str, Any]:
    """The place and alleles: from their columns, or else from the ids if every one holds a place."""
    ref, alt = rows.text("ref", _ALLELE_MISSING), rows.text("alt", _ALLELE_MISSING)
    if "first_allele" in rows:
        alt = np.where((alt == ref) | (alt == ""), rows.text("first_allele", _ALLELE_MISSING), alt)
    changes = {"chrom": rows.text("chrom"), "pos": rows.whole("pos"), "ref": ref, "alt": alt}
    named = "place" if "place" in rows else "mutation_id"
    if "pos" in rows or "chrom" in rows or named not in rows:
        return changes
    places = [found.groups("") for found in map(_PLACE_IN_ID, rows.text(named)) if found]
    if len(places) < len(ref):
        return changes
    chrom, after_colon, after_underscore, id_ref, id_alt = map(texts, zip(*places, strict=True))
    changes |= {"chrom": chrom, "pos": (after_colon + after_underscore).astype(np.int64)}
    return changes if "ref" in rows else changes | {"ref": id_ref, "alt": id_alt}


def _copy_numbers(rows: RoleRows) -> dict[str, Any]:
    if not any(role in rows for role in ("major_cn", "total_cn", "normal_cn", "variant_chance")):
        return {}
    major, minor, total, normal = (rows.number(role) for role in ("major_cn", "minor_cn", "total_cn", "normal_cn"))
    if "variant_chance" in rows:
        distance = np.abs(rows.number("variant_chance") - np.array([[_DIPLOID_CHANCE], [_HAPLOID_CHANCE]]))
        total = normal = np.select(list(distance < _CHANCE_TOLERANCE), [2, 1], np.nan)
        minor = total - 1
    if (np.nan_to_num([major + minor, total, normal]) > MAX_COPIES).any():
        raise InputError(f"{rows.rows.file}: a copy number is over {MAX_COPIES}. Check the copy-number columns.")
    copies = whole_copies(rows.rows, major, minor, total)
    return {
        "total_cn": copies.total,
        "minor_cn": copies.minor,
        "subclonal_cn": copies.fractional | (rows.number("copy_number_share") < 1),
        "normal_cn": np.where(normal >= 1, np.rint(normal), UNKNOWN).astype(np.int16),
    }


def _protein_changes(rows: RoleRows) -> dict[str, Any]:
    if "gene" not in rows:
        return {}
    change, effect = rows.text("protein_change"), rows.text("effect")
    changing = change != ""
    if "effect" in rows:
        changing = rows.test("effect", lambda name: name in _MAF_PROTEIN_CHANGES or PROTEIN_CHANGING.search(name))
    return {
        "gene": np.where(changing, rows.text("gene"), ""),
        "protein_change": np.where(changing, np.where(change == "", effect, change), ""),
    }
