"""Which chromosomes of a species are autosomes, and which numbers stand for X and Y."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from vafscope.genome.builds import GenomeExtent
from vafscope.genome.chromosomes import chromosome_name, chromosome_order, indexed_chromosomes, looks_autosomal
from vafscope.support.arrays import Integers, Texts
from vafscope.support.errors import InputError

# Human files may number X, Y and the mitochondrion after the autosomes.
_HUMAN_X, _HUMAN_Y, _HUMAN_MT = 23, 24, 25
# The human X has over 150 million bases in every build, and the mitochondrion at most this many.
_SHORTEST_X, _LONGEST_MT = 150_000_000, 16_571


@dataclass(frozen=True)
class Assembly:
    autosomes: tuple[str, ...]  # plain names, in genome order
    x_number: int | None = None  # what some tools write for X, with Y next. Known only if all autosomes are

    @classmethod
    def of(cls, autosomes: Iterable[str], x_number: int | None = None) -> "Assembly":
        return cls(tuple(sorted(set(autosomes), key=chromosome_order)), x_number)

    @classmethod
    def joined(cls, parts: Iterable["Assembly"]) -> "Assembly":
        """Each biopsy of a patient may show only some of the chromosomes."""
        distinct = set(parts)
        return distinct.pop() if len(distinct) == 1 else cls.of(name for each in distinct for name in each.autosomes)

    def name(self, written: str) -> str:
        plain = chromosome_name(written)
        return {str(self.x_number): "X", str(self.x_number + 1): "Y"}.get(plain, plain) if self.x_number else plain

    def indexed(self, column: Texts) -> tuple[list[str], Integers]:
        return indexed_chromosomes(column, self.name)


def _up_to(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


HUMAN = Assembly.of(_up_to(22), _HUMAN_X)


def stated_assembly(autosomes: int | str | Iterable[str]) -> Assembly:
    """From the number of autosomes, or from their names in a list or between commas."""
    written = str(autosomes).split(",") if isinstance(autosomes, int | str) else map(str, autosomes)
    names = [chromosome_name(name) for name in written]
    if len(names) == 1 and names[0].isdecimal() and looks_autosomal(names[0]):
        return Assembly.of(_up_to(int(names[0])), int(names[0]) + 1)
    if len(names) < 2 or not {"", "X", "Y", "MT"}.isdisjoint(names):
        raise InputError(
            "autosomes must be a number from 1 to 99, or several names such as 2L,2R,3L,3R,4 without X, Y and MT, "
            f"not '{autosomes}'."
        )
    return Assembly.of(names)


def shown_assembly(declared: Sequence[Mapping[str, int]], reached: Sequence[Mapping[str, int]] = ()) -> Assembly:
    """From the first of the `declared` lists of contigs that is a whole genome, or else from all names together.

    Keys are plain names. Values are lengths, or the highest positions that files have `reached`; 0 if unknown.
    """
    sizes: dict[str, int] = {}
    for contigs in (*declared, *reached):
        sizes |= {name: max(size, sizes.get(name, 0)) for name, size in contigs.items() if looks_autosomal(name)}
    if 0 < sizes.get(str(_HUMAN_MT), 0) <= _LONGEST_MT:
        del sizes[str(_HUMAN_MT)]
    highest = _highest_number(sizes)
    for lengths in declared:
        builds, count = GenomeExtent(lengths).builds, _highest_number(lengths)
        # A MAF of another species may name a human build, as its converter's default.
        if len(builds) == 1 and highest <= _HUMAN_MT:
            return HUMAN
        # Some headers list only the contigs that have calls. Other files then go past the numbers of X and Y.
        if not builds and count and lengths.keys() >= {*_up_to(count), "X"} and highest <= count + 2:
            return Assembly.of(filter(looks_autosomal, lengths), count + 1)
    too_short_for_x = any(0 < lengths.get(str(_HUMAN_X), 0) < _SHORTEST_X for lengths in declared)
    if highest > _HUMAN_Y or too_short_for_x:
        return Assembly.of([*_up_to(highest), *sizes])
    return HUMAN if all(map(str.isdecimal, sizes)) else Assembly.of(sizes)


def contig_finder(lengths: Mapping[str, int]) -> Callable[[str], str | None]:
    """Gives a reference's own name for a chromosome. `lengths` are by those names."""
    assembly = shown_assembly([{chromosome_name(contig): length for contig, length in lengths.items()}])
    contigs = {assembly.name(contig): contig for contig in lengths}
    return cache(lambda chrom: contigs.get(assembly.name(chrom)))


def _highest_number(names: Iterable[str]) -> int:
    return max((int(name) for name in names if name.isdecimal() and looks_autosomal(name)), default=0)
