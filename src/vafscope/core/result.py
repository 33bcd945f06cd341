"""The record of one sample. Each stage fills in its part, and the finished record is `result.json`."""

from collections.abc import Iterable
from types import ModuleType
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from vafscope.core.clones import Origin
from vafscope.genome.assembly import HUMAN, Assembly

Call = Literal["selection", "neutral", "inconclusive", "not_assessable", "failed"]
Sex = Literal["male", "female"]
OptionValue = str | int | float | bool | list[str] | dict[str, str] | None
Stage = Literal["purity-adjust", "featurize", "predict", "cluster"]
# Notes that start so are also warnings on the terminal.
STRUCTURAL_FAULT, FAR_FROM_SOURCES = (
    "The structural calls could not be placed.",
    "These calls lie far from every source",
)
# A used purity this near to the given one counts as given, since copy-number tools differ by as much.
_PURITY_TOLERANCE = 0.05


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Estimate(Record):
    """A posterior median and its 89% interval."""

    value: float
    lo: float
    hi: float
    quantiles: list[float] = []  # at 1%, 3%, ..., 99%
    mostly_prior: bool = False  # the data hardly narrowed it

    def scaled(self, factor: float, highest: float) -> "Estimate":
        ends = (self.value, self.lo, self.hi, *self.quantiles)
        value, lo, hi, *quantiles = (float(f"{min(each * factor, highest):.5g}") for each in ends)
        return Estimate(value=value, lo=lo, hi=hi, quantiles=quantiles, mostly_prior=self.mostly_prior)


class Interval(Record):
    """An estimate and its 89% interval."""

    value: float
    lo: float
    hi: float

    @classmethod
    def of(cls, ends: Iterable[float]) -> Self:
        """From the estimate and the two ends, as fractions."""
        value, lo, hi = (round(float(each), 4) for each in ends)
        return cls(value=value, lo=lo, hi=hi)


class Source(Record):
    """What the variant file held."""

    file: str
    caller: str
    tumour: str | None = None
    records: int
    dropped: dict[str, int] = {}  # records that gave no mutation, by reason
    notes: list[str] = []
    doubt: str | None = None  # why these calls cannot carry a verdict
    build: str | None = None  # of the genome, where the file declares a known one
    assembly: Assembly = HUMAN
    filtered_by: str | None = None  # the settings of tlsub-filter, if it wrote the file


class Purity(Record):
    given: float | None
    used: float | None
    origin: Literal["given", "corrected", "fitted"]
    fixed: bool = False  # the user asked that the given one be used as it is
    lo: float | None = None  # the 89% interval of the used one, once the clones are fitted
    hi: float | None = None

    @classmethod
    def of(
        cls,
        given: float | None,
        used: float | None,
        fixed: bool = False,
        lo: float | None = None,
        hi: float | None = None,
    ) -> Self:
        if given is None:
            return cls(given=None, used=used, origin="fitted", lo=lo, hi=hi)
        moved = used is not None and abs(used / given - 1) > _PURITY_TOLERANCE
        return cls(given=given, used=used, origin="corrected" if moved else "given", fixed=fixed, lo=lo, hi=hi)


class Karyotype(Record):
    """What is known of the genome as a whole."""

    ploidy: float | None = None  # as stated
    doublings: int | None = None  # as stated
    copy_number_given: bool = False
    sex: Sex | None = None
    sex_inferred: bool = False
    taken_as_doubled: bool = False  # no copy number was given, and the genome is probably doubled


class Evidence(Record):
    """The mutations that the call rests on."""

    n_mutations: int
    mean_depth: float | None = None
    effective_depth: float | None = None
    n_diploid: int = 0
    mean_copies: float | None = None


class Subclone(Record):
    vaf: Estimate
    fitness: Estimate | None = None
    emergence: Estimate | None = None


class Power(Record):
    """The chance of calling a single subclone, by its VAF (rows) and emergence time (columns)."""

    vaf_edges: list[float]
    emergence_edges: list[float]
    chance: list[list[float]]
    mean: float


class PurityShift(Record):
    """The prediction, had another purity been given."""

    purity: float
    p_selection: float
    n_subclones: int


class Prediction(Record):
    model: str
    model_checksum: str
    recipe: str = "lineage"
    count_probabilities: list[float]
    p_selection: float
    subclones: list[Subclone]
    mutation_rate: Estimate | None = None
    power: Power | None = None
    novelty: float | None = None  # over the model's limit, so that 1 is the limit
    purity_shifts: list[PurityShift] = []
    transferred: dict[str, Estimate] = {}  # outputs that transfer learning added
    tumour_size: float
    death_ratio: float
    bayes_factor: float | None = None  # the odds of selection over its prior odds
    resolved: tuple[float, float] | None = None  # the cell fractions between which a clone counts as a subclone
    peak_spread: float | None = None  # the upper end of the clonal peak's 89% interval over its lower
    states: dict[str, float] = {}  # the probability of each of `HIDDEN_STATES`


class SampleClone(Record):
    name: str  # one of `CLONE_NAMES`
    origin: Origin
    mutations: int  # those whose likeliest clone it is
    expected_mutations: float | None = None  # the sum of all mutations' probabilities
    only_possible: bool = False  # the network suggests it, but neither calls it nor do the reads alone show it
    cell_fraction: Interval


class Fit(Record):
    """The histogram of corrected VAF, and the mutations that each component expects in its bins."""

    edges: list[float]
    observed: list[float]
    components: dict[str, list[float]]
    mutations: dict[str, int]
    misfit: float
    method: str
    # The log likelihood gained by more overdispersion than the model was trained on.
    excess_noise: float = 0.0
    dispersion: float | None = None  # of the reads, were the biopsy pure
    # Only version 1 has these: the same two measures for a fit without subclones.
    neutral_misfit: float | None = None
    neutral_excess_noise: float | None = None


class StructuralCall(Record):
    """One junction. Its two records count once."""

    id: str
    mate_id: str | None = None
    type: str  # DEL, DUP, INV, INS, BND between chromosomes, or SGL where the other side is unknown
    chrom: str
    pos: int
    other_chrom: str | None
    other_pos: int | None
    variant_reads: float | None
    reference_reads: float | None
    efficiency: float = 1.0  # the caller's odds of variant reads over the true odds
    use: str = "used"  # or why it has no cell fraction
    total_cn: float | None = None  # the mean of its two ends
    major_cn: int | None = None
    normal_cn: float | None = None
    cell_fraction: Interval | None = None  # from its own reads
    multiplicity: int | None = None
    probabilities: dict[str, float] = {}  # by clone

    @property
    def clone(self) -> str | None:
        return max(self.probabilities, key=self.probabilities.__getitem__, default=None)


class Structural(Record):
    """A sample's passing structural calls."""

    file: str
    caller: str | None = None
    fault: str | None = None  # the file could not be used
    notes: list[str] = []
    calls: list[StructuralCall] = []


class Thresholds(Record):
    """Where a model's calls change. `core.verdict` holds the rules, and the values for new models."""

    # By the probabilities of selection and of its rivals, by the first alone, or by the paper's dropout intervals.
    rule: Literal["states", "posterior", "paper"]
    min_mutations: int
    min_effective_depth: float
    selection: float
    neutral: float
    min_power: float


class Provenance(Record):
    """What it takes to repeat the analysis. Each stage adds its own."""

    options: dict[str, OptionValue] = {}
    libraries: dict[str, str] = {}

    def adding(self, *libraries: ModuleType, **options: OptionValue) -> "Provenance":
        versions = {library.__name__: str(library.__version__) for library in libraries}
        return Provenance(options=self.options | options, libraries=self.libraries | versions)


class Result(Record):
    format_version: Literal[1, 2] = 2
    vafscope_version: str
    stage: Stage = "purity-adjust"
    sample: str
    patient: str | None = None
    group: str | None = None
    time: str | None = None  # as the sheet gives it
    tumour: str | None = None  # likewise
    carried: dict[str, str] = {}  # the sheet's other columns
    other_names: dict[str, str] = {}  # by file: the name that it gives its sample, where that is not this sample's
    call: Call | None = None
    reason: str | None = None
    notes: list[str] = []
    source: Source | None = None
    unused: dict[str, int] = {}  # mutations left out of inference, by reason
    purity: Purity | None = None
    karyotype: Karyotype = Karyotype()
    evidence: Evidence | None = None
    statistics: dict[str, float] = {}
    features: dict[str, list[float]] = {}  # by recipe
    shifted_features: dict[str, dict[float, list[float]]] = {}  # by recipe, and a purity that might have been given
    prediction: Prediction | None = None
    thresholds: Thresholds | None = None
    stronger_data: str | None = None  # what would give the power for a verdict, where that is lacking
    clones: list[SampleClone] = []  # the trunk, then the peaks from the highest
    subclonal_share: float | None = None  # of the mutations, by their probabilities
    fit: Fit | None = None
    structural: Structural | None = None
    provenance: Provenance = Provenance()
    # How the patient's joint fit reads each subclone. Only the cohort knows it, so it is not stored here.
    joint_readings: list[str] = Field(default=[], exclude=True)

    @property
    def may_be_mixing(self) -> bool:
        """Whether the mixing of two regions would explain every subclone."""
        return set(self.joint_readings) == {"mixing"}

    @property
    def assembly(self) -> Assembly:
        return self.source.assembly if self.source else HUMAN

    def failed(self, stage: Stage, reason: str) -> "Result":
        """The record of this sample's failure. It keeps only what the sheet said, so it is the same by every route."""
        given = self.purity.given if self.purity else None
        return Result(
            vafscope_version=self.vafscope_version,
            stage=stage,
            call="failed",
            reason=reason,
            purity=None if given is None else Purity.of(given, None),
            **self.model_dump(include={"sample", "patient", "group", "time", "tumour", "carried"}),
        )
