"""One row of a sample sheet, and the name of its output folder."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from vafscope.core.result import Purity, Result, Sex
from vafscope.support.version import __version__


class TumourFacts(NamedTuple):
    """What a sheet or a file states of a tumour as a whole."""

    purity: float | None = None
    ploidy: float | None = None
    doublings: int | None = None
    sex: Sex | None = None

    def completed_by(self, other: "TumourFacts") -> "TumourFacts":
        """Doublings belong to the ploidy that came with them, so a stated ploidy is not contradicted."""
        if self.ploidy is not None and self.ploidy != other.ploidy:
            other = other._replace(doublings=None)
        return TumourFacts(*(theirs if own is None else own for own, theirs in zip(self, other, strict=True)))  # type: ignore[arg-type]


class SampleNames(NamedTuple):
    """The names by which a sample may be found in a file."""

    tumour: str | None = None  # its column or barcode in the variant file
    sample: str | None = None
    patient: str | None = None
    normal: str | None = None


@dataclass(frozen=True)
class Sample:
    name: str
    variants: Path
    facts: TumourFacts = field(default_factory=TumourFacts)
    purity_file: Path | None = None
    segments: Path | None = None
    structural: Path | None = None
    patient: str | None = None
    tumour: str | None = None
    normal: str | None = None
    group: str | None = None
    time: str | None = None
    alignments: Path | None = None  # its BAM or CRAM
    targets: Path | None = None  # a BED file of the territory that it covers
    carried: Mapping[str, str] = field(default_factory=dict)  # the sheet's other columns
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> SampleNames:
        return SampleNames(self.tumour, self.name, self.patient, self.normal)

    @property
    def record(self) -> Result:
        """The sample's record before any file is read."""
        return Result(
            vafscope_version=__version__,
            sample=self.name,
            patient=self.patient,
            group=self.group,
            time=self.time,
            tumour=self.tumour,
            carried=dict(self.carried),
            notes=list(self.notes),
            purity=None if self.facts.purity is None else Purity.of(self.facts.purity, None),
        )

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.variants, self.purity_file, self.segments, self.structural) if path]


def folder_name(name: str) -> str:
    """The name itself, with percent codes for whatever could leave the folder or trouble a file system."""
    safe = re.sub(r"""^[.\-~]|[\x00-\x1f\x7f/\\%:*?"<>|]|[. ]$""", lambda found: _coded(found[0]), name)
    if len(safe.encode()) > 180:
        return f"{safe[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    return safe


def _coded(character: str) -> str:
    return quote(character, safe="") if character not in ".-~" else f"%{ord(character):02X}"
