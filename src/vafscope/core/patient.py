"""The record of one patient, which is `patient.json`."""

from typing import Literal

from pydantic import BaseModel

from vafscope.core.clones import DISCLAIMED, Origin
from vafscope.core.result import Interval, Provenance, Record

Fate = Literal["swept", "grew", "shrank", "absent", "cannot tell"]
# In place of a clone's number: for a mutation, and for the trunk's parent.
TAIL, NO_PARENT = -1, -1
Reading = Literal["agrees", "mixing", "tail", "differs"]


class JoinedBiopsy(Record):
    sample: str
    time: str | None = None  # as the sheet gives it
    elapsed: float | None = None  # since the first biopsy; in days, if the times are dates
    purity: float  # as the joint fit has it
    purity_lo: float | None = None
    purity_hi: float | None = None
    coverage: float = 1.0  # the share of the other biopsies' territory that it is inferred to cover
    called_apart: bool  # a mutation that its file omits is taken to be under its calling threshold
    counted: int = 0  # sites whose reads were counted from its BAM or CRAM
    private: int  # mutations seen in no other biopsy
    shared: int  # seen in some others
    everywhere: int


class Clone(Record):
    name: str
    origin: Origin = "open"
    parent: str | None
    parents: dict[str, float]  # the support of each plausible parent
    mutations: int
    lost: int  # of those, how many some of its cells have lost with an allele
    fractions: list[Interval]  # in each biopsy, with its descendants
    structural: int = 0  # the junctions that are likeliest to be its own

    @property
    def parent_support(self) -> float | None:
        return None if self.parent is None else self.parents[self.parent]


class Change(Record):
    """What became of a clone between two biopsies."""

    sample: str
    clone: str
    other_sample: str
    mutations: int
    with_reads: int  # these four count its mutations in the other biopsy
    no_reads: int
    not_measured: int
    in_most_cells: int
    cell_fraction: float  # in the other biopsy
    fate: Fate
    from_fraction: float
    change: float
    change_lo: float
    change_hi: float
    growth_rate: float | None = None  # of its odds against the other cells, per unit of time
    growth_rate_lo: float | None = None
    growth_rate_hi: float | None = None


class OwnSubclone(Record):
    """A subclone that one biopsy shows alone, read against the joint clones."""

    sample: str
    rank: int
    cell_fraction: float
    clones: list[str]  # those that hold its mutations
    reading: Reading
    explanation: str


class SharedJunction(Record):
    """A structural variant of any biopsy, placed on the tree."""

    type: str
    chrom: str
    pos: int
    other_chrom: str | None
    other_pos: int | None
    clone: str  # or `tail`
    p_clone: float
    cell_fractions: list[float | None]  # in each biopsy that called it

    @property
    def seen_in(self) -> int:
        return sum(fraction is not None for fraction in self.cell_fractions)


class Patient(BaseModel):
    format_version: Literal[1, 2] = 2
    vafscope_version: str
    patient: str
    samples: list[str]  # all that were given and had not failed
    fault: str | None = None  # the stage failed
    answer: list[str] = []
    notes: list[str] = []
    warnings: list[str] = []  # why a biopsy is left out
    biopsies: list[JoinedBiopsy] = []  # in order of time
    clones: list[Clone] = []  # each follows its parent
    tail_mutations: int = 0
    site_spread: float | None = None  # of a site's VAF around its clone's, as a share of it; only in version 1
    dispersion: float | None = None  # of the reads, were the biopsies pure
    read_error: float | None = None
    changes: list[Change] = []
    own_subclones: list[OwnSubclone] = []
    junctions: list[SharedJunction] = []
    provenance: Provenance = Provenance()

    @property
    def claimed(self) -> list[Clone]:
        """The clones that neither drift nor an artefact explains. They come first."""
        return [clone for clone in self.clones if clone.origin not in DISCLAIMED]
