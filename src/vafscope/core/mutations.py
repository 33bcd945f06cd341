"""One tumour's mutations, as columns."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from vafscope.genome.assembly import HUMAN, Assembly
from vafscope.genome.builds import highest_positions
from vafscope.support.arrays import Flags, Integers, Texts, flagged

UNKNOWN = -1
_UPPER_CASE = ~np.uint32(ord("a") - ord("A"))  # as a mask for a letter's code


def texts(values: Sequence[str]) -> Texts:
    column = np.empty(len(values), object)
    column[:] = values
    return column


@dataclass(frozen=True)
class Mutations:
    """Unknown text is empty, and unknown numbers are `UNKNOWN`."""

    chrom: Texts
    pos: Integers
    ref: Texts
    alt: Texts
    alt_reads: Integers
    depth: Integers
    is_snv: Flags
    in_normal: Flags  # the matched normal carries it too
    total_cn: Integers
    minor_cn: Integers
    subclonal_cn: Flags
    segment_start: Integers  # of the copy-number segment that holds it
    segment_end: Integers
    gene: Texts  # set only for mutations that change a protein
    protein_change: Texts
    mutation_id: Texts  # as the file gives it
    context: Texts  # the three reference bases around it, where the file gives them
    normal_cn: Integers  # copies in a normal cell
    in_population: Flags  # the file gives it a population frequency or a dbSNP id
    assembly: Assembly = HUMAN

    @classmethod
    def build(cls, alt_reads: Integers, depth: Integers, **known: Any) -> Self:
        size = len(depth)
        blank, unknown, no = np.full(size, "", object), np.full(size, UNKNOWN, np.int16), np.zeros(size, bool)
        columns = {
            **dict.fromkeys(("chrom", "ref", "alt", "gene", "protein_change", "mutation_id", "context"), blank),
            **dict.fromkeys(("pos", "total_cn", "minor_cn", "normal_cn", "segment_start", "segment_end"), unknown),
            **dict.fromkeys(("in_normal", "subclonal_cn", "in_population"), no),
            **known,
        }
        if "is_snv" not in columns:
            columns["is_snv"] = _one_base(columns["ref"]) & _one_base(columns["alt"])
        return cls(alt_reads=alt_reads, depth=depth, **columns)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if not parts:
            return cls.build(np.zeros(0, int), np.zeros(0, int))
        columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in COLUMNS}
        return cls(**columns, assembly=Assembly.joined(part.assembly for part in parts))

    def __len__(self) -> int:
        return len(self.depth)

    def __getitem__(self, chosen: Flags | Integers | slice) -> Self:
        return type(self)(**{name: getattr(self, name)[chosen] for name in COLUMNS}, assembly=self.assembly)

    @property
    def major_cn(self) -> Integers:
        return np.where(self.minor_cn == UNKNOWN, UNKNOWN, self.total_cn - self.minor_cn)

    @property
    def known_by_id(self) -> Flags:
        """Those that have an id, and lack a position or an allele."""
        return (self.mutation_id != "") & ((self.pos == UNKNOWN) | (self.alt == ""))

    @cached_property
    def changes(self) -> np.ndarray:
        """The first base of each allele, as two capitals."""
        ref, alt = (alleles.astype("U1").view(np.uint32) & _UPPER_CASE for alleles in (self.ref, self.alt))
        return np.column_stack([ref, alt]).view("U2")[:, 0]

    @property
    def damage_classes(self) -> tuple[Flags, Flags]:
        """The C>T changes, as formalin makes them, and the C>A changes, as oxidation does."""
        change = self.changes
        return self.is_snv & ((change == "CT") | (change == "GA")), self.is_snv & ((change == "CA") | (change == "GT"))

    @cached_property
    def chromosomes(self) -> tuple[list[str], Integers]:
        return self.assembly.indexed(self.chrom)

    @cached_property
    def reach(self) -> dict[str, int]:
        return highest_positions(*self.chromosomes, self.pos)

    def on(self, *chromosomes: str) -> Flags:
        names, index = self.chromosomes
        return np.array([name in chromosomes for name in names], bool)[index]

    @property
    def on_the_genome(self) -> Flags:
        """Those with a position on an autosome, X or Y."""
        return (self.autosomal | self.on("X", "Y")) & ~self.on("") & (self.pos != UNKNOWN)

    @property
    def autosomal(self) -> Flags:
        """Mutations without a chromosome count as autosomal, unless a normal cell has other than two copies."""
        return self.on("", *self.assembly.autosomes) & ((self.normal_cn == 2) | (self.normal_cn == UNKNOWN))


COLUMNS = tuple(field.name for field in fields(Mutations) if field.name != "assembly")


def _one_base(alleles: Texts) -> Flags:
    return ~flagged(alleles.tolist(), lambda allele: len(allele) > 1 or allele == "-")
