"""What the user brings to read the results by: genes, a reference genome and signatures."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from vafscope.clones.sites import is_somatic
from vafscope.clones.stage import Clustered
from vafscope.core import patient
from vafscope.core.clones import CLONAL, CLONE_NAMES, CLONES, SUBCLONES, TAIL
from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.core.spectra import Catalogue
from vafscope.patient.stage import Joined
from vafscope.read.fasta import open_contexts
from vafscope.read.genes import read_genes
from vafscope.read.signature_catalogue import read_catalogue
from vafscope.signatures.stage import Spectra, clone_spectra
from vafscope.support.arrays import Integers

_TRUNK_FIRST = (CLONAL, *SUBCLONES, *range(len(CLONES), len(CLONE_NAMES)), TAIL)


class GuideFiles(NamedTuple):
    genes: Path | None = None
    fasta: Path | None = None
    signatures: Path | None = None


class Guides(NamedTuple):
    genes: frozenset[str] = frozenset()
    fasta: Path | None = None
    catalogue: Catalogue | None = None

    @classmethod
    def read(cls, files: GuideFiles) -> Self:
        """A faulty file is no one sample's fault, so each is opened before any work."""
        if files.fasta:
            open_contexts(files.fasta)
        return cls(read_genes(files.genes), files.fasta, read_catalogue(files.signatures) if files.signatures else None)

    def sample_spectra(self, clustered: Clustered) -> Spectra:
        place = np.append(np.argsort(_TRUNK_FIRST), UNKNOWN)[clustered.clone]
        names = [CLONE_NAMES[clone] for clone in _TRUNK_FIRST]
        return self._spectra(
            clustered.adjusted.mutations, np.where(is_somatic(clustered.adjusted.use), place, UNKNOWN), names
        )

    def patient_spectra(self, joined: Joined) -> Spectra:
        if joined.matched is None or joined.fit is None:
            return Spectra([])
        names = [*(f"clone{clone.name}" for clone in joined.record.clones), "tail"]
        clone = np.where(joined.fit.clone == patient.TAIL, len(names) - 1, joined.fit.clone)
        return self._spectra(
            replace(joined.matched.sites, alt_reads=joined.matched.counts.alt_reads.sum(axis=1)), clone, names
        )

    def _spectra(self, mutations: Mutations, clone: Integers, names: list[str]) -> Spectra:
        return clone_spectra(mutations, clone, names, open_contexts(self.fasta) if self.fasta else None, self.catalogue)
