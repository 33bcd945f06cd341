"""Filtering one sample's files."""

from collections.abc import Sequence
from pathlib import Path

from vafscope.core.samples import SampleNames
from vafscope.files.writing import write_text
from vafscope.filter.stage import Filtering, FilterOutcome, NoFilterError
from vafscope.filter.vcf_output import unfiltered_lines
from vafscope.read.vcf_text import FAILURE_MARK
from vafscope.run.failures import attempt, logged


def filter_files(
    filtering: Filtering, pairs: Sequence[tuple[Path, Path]], names: SampleNames, keep_going: bool
) -> list[str]:
    """Each pair is a VCF and its output. Returns lines for the user.

    After a failure, each output holds only the reason, for readers to raise.
    """

    def work() -> list[str]:
        with logged("tlsub-filter", names.sample or pairs[0][0].name):
            lines, refused = [], []
            for vcf, output in pairs:
                try:
                    lines += _outcome_lines(vcf.name, filtering.apply(vcf, output, names))
                except NoFilterError as error:
                    refused.append((vcf, output, error))
            if len(refused) == len(pairs):
                raise refused[0][2]
            # A filter for only one of a sample's two callers leaves the other's verdicts as they are.
            for vcf, output, _ in refused:
                write_text(
                    output, unfiltered_lines(vcf, f"{vcf.name} was not filtered, since no filter is for its caller.")
                )
                lines.append(f"{vcf.name}: no filter is for its caller, so the caller's verdicts stand.")
            return lines

    def record(reason: str) -> list[str]:
        for _, output in pairs:
            write_text(output, f"##fileformat=VCFv4.2\n{FAILURE_MARK}{' '.join(reason.split())}\n")
        return []

    return attempt(work, record, keep_going)


def _outcome_lines(file: str, outcome: FilterOutcome) -> list[str]:
    lines = [f"{file}: {outcome.passed} of {outcome.records} pass."]
    if outcome.unscored:
        lines.append(f"{outcome.unscored} are of a kind that the filter never saw, and keep the caller's verdict.")
    if outcome.held_back:
        lines.append(
            f"{outcome.held_back} more look true, but keep a flag that the filter never saw or that says they are not "
            "somatic. --overrule gives one up."
        )
    return [*lines, f"Warning: {outcome.warning}"] if outcome.warning else lines
