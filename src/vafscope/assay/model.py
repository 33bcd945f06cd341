"""One biopsy's sequencing and calling. The fit takes likelihoods from it, and the simulators draw from it."""

from dataclasses import dataclass

import numpy as np

from vafscope.support.arrays import Floats, Integers

# In this share of the sites, one biopsy's VAF is off by about this share of itself, as under a subclonal gain.
_ERRANT_SITES, _ERRANT_SPREAD = 0.01, 0.3
# Some reads show the reference even where every copy is mutated.
_HIGHEST_VAF = 0.995
# In standard deviations.
_NEAR_THE_MEAN = 0.1
# A lower log likelihood is as good as impossible, and would leave the range in which a float of 32 bits is quick.
LOWEST_LOG = -48.0


@dataclass(frozen=True)
class Assay:
    purity: float = 1.0
    dispersion: float = 0.0  # of the beta-binomial variant reads
    error: float = 0.0  # the VAF of a mutation that is absent
    min_alt_reads: int = 3
    min_vaf: float = 0.03
    half_called_reads: float = 0.0  # a soft floor: half of the sites with this many variant reads are called

    def draw(self, rng: np.random.Generator, vaf: Floats, depth: Integers) -> Integers:
        """The variant reads of sites with these true VAFs."""
        vaf = vaf + self.error
        if self.dispersion > 0:
            strength = 1 / self.dispersion - 1
            vaf = rng.beta((vaf * strength).clip(min=1e-9), ((1 - vaf) * strength).clip(min=1e-9))
        return rng.binomial(depth, vaf.clip(0, 1))

    def likelihood(self, alt_reads: Floats, depth: Floats, vaf: Floats, doubt: Floats) -> Floats:
        """Of each site's reads at true VAFs, over that of a perfect binomial fit. `doubt` is their relative error.

        This is Efron's double binomial (1986), which is close to the beta-binomial and takes fractions of reads.
        """
        vaf = self._seen_vaf(vaf)
        ref_reads = depth - alt_reads
        best = sum(reads * np.log(reads.clip(min=1e-9) / depth.clip(min=1e-9)) for reads in (alt_reads, ref_reads))
        loss = alt_reads * np.log(vaf)
        loss += ref_reads * np.log1p(-vaf)
        loss -= best
        variance = self._variance(depth) + alt_reads * doubt**2
        usual = _tempered(loss, alt_reads, variance, 1 - _ERRANT_SITES)
        usual += _tempered(loss, alt_reads, variance + alt_reads * _ERRANT_SPREAD**2, _ERRANT_SITES)
        return usual

    def call_chance(self, alt_reads: Integers, depth: Integers | int) -> Floats:
        passes = (alt_reads >= self.min_alt_reads) & (alt_reads >= self.min_vaf * depth)
        return passes / (1 + (self.half_called_reads / np.maximum(alt_reads, 1)) ** 4)

    def reads_needed(self, depth: Floats) -> Floats:
        return np.maximum(np.ceil(self.min_vaf * depth), max(self.min_alt_reads, self.half_called_reads, 1))

    def detection(self, vaf: Floats, depth: Floats) -> Floats:
        """The chance that a site of this true VAF is called."""
        return self.chance_of_at_least(self.reads_needed(depth), vaf, depth)

    def chance_of_at_least(self, needed: Floats, vaf: Floats, depth: Floats) -> Floats:
        """Of this many variant reads: the sum of `likelihood` over them, by the saddlepoint approximation."""
        vaf, variance = self._seen_vaf(vaf), self._variance(depth)
        edge = np.minimum(needed, depth) - 0.5
        edge_vaf = edge / depth
        by_hits, by_misses = np.log(edge_vaf / vaf), np.log((1 - edge_vaf) / (1 - vaf))
        slope = (by_hits - by_misses) / variance
        distance = np.copysign(np.sqrt(np.abs(edge * by_hits + (depth - edge) * by_misses) * (2 / variance)), slope)
        spread = np.sqrt(edge * (1 - edge_vaf) * variance)
        # Near the mean the correction for skew is 0 over 0, and its limit stands in.
        near = np.abs(distance) < _NEAR_THE_MEAN
        ratio = 2 * np.sinh(slope.clip(-40, 40) / 2) * spread
        skew = np.log(np.where(near, 1, ratio) / np.where(near, 1, distance)) / np.where(near, 1, distance)
        skew = np.where(near, (1 - 2 * edge_vaf) * variance / (6 * spread), skew)
        return normal_share_below(-distance - skew) * (needed < depth + 1)

    def _seen_vaf(self, vaf: Floats) -> Floats:
        return np.minimum(vaf + np.float32(max(self.error, 1e-9)), np.float32(_HIGHEST_VAF))

    def _variance(self, depth: Floats) -> Floats:
        """Over the binomial's."""
        return 1 + (depth - 1).clip(min=0) * np.float32(self.dispersion)


def normal_share_below(distance: Floats) -> Floats:
    """A logistic curve with this cubic is within 0.0002 of the normal distribution function (Page 1977)."""
    near = distance.clip(-6, 6)
    return 1 / (1 + np.exp(-1.5976 * near * (1 + 0.04417 * near * near)))


def _tempered(loss: Floats, alt_reads: Floats, variance: Floats, share: float) -> Floats:
    chance = loss / variance
    np.exp(np.maximum(chance, LOWEST_LOG, out=chance), out=chance)
    # Stirling's correction keeps the sum over all counts at 1, so that wide noise gains nothing by few reads.
    correction = np.exp(1 / (12 * alt_reads + 1) - 1 / (12 * alt_reads / variance + 1))
    chance *= share * correction / np.sqrt(variance)
    return chance
