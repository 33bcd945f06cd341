"""The filter of false calls, in Python."""

from collections.abc import Iterable
from pathlib import Path

from threadpoolctl import threadpool_limits

from vafscope.api.values import FileName
from vafscope.core.options import check_bounds
from vafscope.core.samples import SampleNames
from vafscope.files.writing import protect_inputs
from vafscope.filter.model import Method
from vafscope.filter.sources import read_sources_sheet
from vafscope.filter.stage import Filtering, FilterOutcome, gather_filters
from vafscope.models.shipped import filter_model_path
from vafscope.support.errors import InputError


def filter_calls(
    vcf: FileName,
    output: FileName,
    *,
    model: FileName | None = None,
    sources: FileName | None = None,
    method: Method | None = None,
    threshold: float = 0.5,
    overrule: Iterable[str] | str = (),
    tumour: str | None = None,
    normal: str | None = None,
    seed: int = 1,
) -> FilterOutcome:
    """Write the calls again with the filter's verdicts, exactly as `vafscope tlsub-filter` does.

    Args:
        model: mutect2, lumpy, freebayes, or a file from `vafscope train --sources`.
        sources: A sheet of labelled call sets to learn from, in place of a model.
        overrule: Flags that would otherwise stay, being unknown to the filter or saying that a call is not somatic.

    Returns:
        The counts of records, and a warning if the calls lie far from the filter's sources.

    Raises:
        InputError: With the cause, if an input cannot be used.
    """
    check_bounds(seed=seed)
    if (model is None) == (sources is None) or method not in (None, "pooled", "tca") or not 0 <= threshold <= 1:
        raise InputError(
            "Give either `model` or `sources`, a `method` of pooled or tca, and a `threshold` from 0 to 1."
        )
    models, labelled = ([str(model)], []) if sources is None else ([], read_sources_sheet(Path(sources)))
    inputs = [Path(vcf), *map(filter_model_path, models), *(path for source in labelled for path in source.files)]
    protect_inputs([Path(output)], [*inputs, Path(sources) if sources else None])
    flags = [overrule] if isinstance(overrule, str) else list(overrule)
    with threadpool_limits(1):
        filtering = Filtering(gather_filters(models, labelled, method, seed), threshold, flags)
        return filtering.apply(Path(vcf), Path(output), SampleNames(tumour, normal=normal))
