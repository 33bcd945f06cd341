"""Reports from samples that were analysed earlier, each a result and a table of mutations."""

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from vafscope import outputs
from vafscope.errors import InputError
from vafscope.files import atomic, protect_inputs, write_text
from vafscope.read.text import is_gzip, text_blocks
from vafscope.stage_files import read_result


def report_finished(paths: Sequence[Path], tables: Sequence[Path] | None, outdir: Path) -> None:
    if tables and len(tables) != len(paths):
        raise InputError(f"{len(paths)} results but {len(tables)} --mutations tables. Give one for each result.")
    tables = tables or [path.with_name(outputs.MUTATIONS) for path in paths]
    results = [read_result(path, "cluster") for path in paths]
    name, count = Counter(result.sample for result in results).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} results are of a sample named '{name}'. Give each sample its own name.")
    copies = {
        outputs.sample_folder(outdir, result.sample) / name: source
        for result, path, table in zip(results, paths, tables, strict=True)
        for name, source in ((outputs.RESULT, path), (outputs.MUTATIONS, table))
    }
    in_place = {target for target, source in copies.items() if target.resolve() == source.resolve()}
    planned = outputs.planned_outputs(outdir, [result.sample for result in results])
    protect_inputs([path for path in planned if path not in in_place], [*paths, *tables])
    for target, source in copies.items():
        if target not in in_place and source.is_file():
            _copy(source, target)
    for result in results:
        outputs.write_sample_page(outdir, result)
    outputs.write_cohort(outdir, results)


def _copy(source: Path, target: Path) -> None:
    if is_gzip(source) != (target.suffix == ".gz"):
        write_text(target, text_blocks(source))
        return
    with atomic(target) as partial:
        shutil.copyfile(source, partial)
