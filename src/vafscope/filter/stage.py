"""Filtering VCFs, file to file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vafscope.core.samples import SampleNames
from vafscope.files.writing import write_text
from vafscope.filter.features import caller_of, read_call_set
from vafscope.filter.flags import OUR_FLAG, flags_of, standing_flags
from vafscope.filter.model import Filter, Method, fit_filters, is_deeper
from vafscope.filter.model_files import load_filters
from vafscope.filter.sources import SourceFiles, read_sources
from vafscope.filter.vcf_output import Judged, filtered_lines
from vafscope.read.vcf_text import open_vcf
from vafscope.support.errors import InputError


class NoFilterError(InputError):
    """None of the filters is for the file's caller."""


class FilterOutcome(NamedTuple):
    records: int
    passed: int
    unscored: int
    held_back: int  # judged true, but with a flag that the filter may not overrule
    warning: str | None


@dataclass(frozen=True)
class Filtering:
    filters: Sequence[Filter]
    threshold: float = 0.5
    overruled: Sequence[str] = ()  # flags that would otherwise stay

    def filters_for(self, vcf: Path) -> list[Filter]:
        """The first for the file's caller, and its twin for deeper calls if it has one."""
        caller = caller_of(open_vcf(vcf))
        if own := [each for each in self.filters if each.card.caller == caller]:
            return [own[0], *(twin for twin in own[1:2] if twin.card.for_deeper)]
        known = " and ".join(dict.fromkeys(each.card.caller for each in self.filters))
        raise NoFilterError(
            f"{vcf.name}: these are {caller} calls, but the filter was trained for {known}. "
            f"Give a model or sources for {caller}."
        )

    def apply(self, vcf: Path, output: Path, names: SampleNames) -> FilterOutcome:
        """Write every record of `vcf` again, with its probability of being true and our verdict."""
        twins = self.filters_for(vcf)
        calls = read_call_set(vcf, names, [name for each in twins for name in each.card.features])
        deeper = is_deeper(calls.median_depths[0], (profile.median_depth for profile in twins[0].card.profiles))
        chosen = twins[-1] if deeper else twins[0]
        probability, warning = chosen.score(calls), chosen.warning(calls)
        verdicts, verdict = calls.verdicts, calls.verdict
        del calls
        unscored = np.isnan(probability)
        believed = np.where(
            unscored, np.array([not flags_of(each) for each in verdicts])[verdict], probability > self.threshold
        )
        standing = [standing_flags(each, chosen.card.flags, self.overruled) for each in verdicts]
        filters = [[";".join([*flags, OUR_FLAG]), ";".join(flags) or "PASS"] for flags in standing]
        judged = Judged(probability, np.array(filters, object)[verdict, believed.astype(int)], verdicts, verdict)
        card = chosen.card
        settings = f"method {card.method}, threshold {self.threshold:g}, seed {card.seed}"
        write_text(output, filtered_lines(vcf, judged, settings, warning))
        passed = int(np.sum(judged.filters == "PASS"))
        return FilterOutcome(len(verdict), passed, int(unscored.sum()), int(believed.sum()) - passed, warning)


def gather_filters(
    models: Sequence[str], sources: Sequence[SourceFiles], method: Method | None, seed: int
) -> list[Filter]:
    """Filters fitted to the sources, then those of the models. The first for a caller is the one used."""
    loaded = [each for model in models for each in load_filters(model)]
    if method and not sources and (other := next((each for each in loaded if each.card.method != method), None)):
        raise InputError(f"The model was trained with the method '{other.card.method}'. For '{method}', give sources.")
    return fit_filters(read_sources(sources), method or "pooled", seed) + loaded
