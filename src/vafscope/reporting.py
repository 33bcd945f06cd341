"""Writing the pages, figures and exports of samples, patients and the cohort."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, permutations
from pathlib import Path

from vafscope import output_folder as names
from vafscope import tsv
from vafscope.cluster.stage import Clustered
from vafscope.files import write_index, write_text
from vafscope.follow import Biopsy, Followed, follow
from vafscope.output_folder import OutputFolder
from vafscope.read.text import text_blocks
from vafscope.report import exports, pages
from vafscope.report.cohort_charts import cohort_charts, pair_chart
from vafscope.report.figure_files import write_figure
from vafscope.report.sample_charts import sample_charts
from vafscope.report.summary import summary_lines
from vafscope.report.svg import Chart
from vafscope.result import Result
from vafscope.stage_files import read_clustered

_PYCLONE_HEADER = "\t".join(exports.PYCLONE_COLUMNS) + "\n"
_MAX_FOLLOWED_BIOPSIES = 60


@dataclass(frozen=True)
class Reporter:
    folder: OutputFolder
    genes: frozenset[str]
    patients: Mapping[str, int]  # those with several biopsies

    def sample(self, clustered: Clustered) -> None:
        result, charts = clustered.result, sample_charts(clustered)
        folder = self.folder.sample(result.sample)
        self._figures(folder, charts)
        if len(rows := exports.vcf_rows(clustered)):
            write_text(folder / names.CLONES_VCF, exports.vcf_lines(clustered, rows))
            write_index(folder / names.CLONES_VCF)
        if result.call != "failed":
            write_text(folder / names.PYCLONE, chain([_PYCLONE_HEADER], exports.pyclone_lines(clustered)))
        write_text(
            folder / names.PAGE, pages.sample_page(clustered, charts, self.genes, result.patient in self.patients)
        )

    def patient(self, results: Sequence[Result]) -> None:
        """From the samples' stored tables, so that only one patient's mutations are in memory at a time."""
        name = str(results[0].patient)
        tables = [(self.folder.sample(result.sample) / names.MUTATIONS, result) for result in results if result.fit]
        biopsies = [Biopsy.of(read_clustered(*table)) for table in tables[:_MAX_FOLLOWED_BIOPSIES]]
        biopsies = [biopsy for biopsy in biopsies if len(biopsy.keys)]
        followed = [row for pair in permutations(biopsies, 2) for row in follow(*pair)]
        pairs = [pair_chart(*pair) for pair in combinations(biopsies[: names.MAX_PLOTTED_BIOPSIES], 2)]
        folder = self.folder.patient(name)
        self._figures(folder, {f"pair{number}": chart for number, chart in enumerate(pairs, 1)})
        write_text(folder / names.FOLLOWED, tsv.row_lines(Followed._fields, followed))
        write_text(folder / names.PYCLONE, self._joined_pyclone([biopsy.result for biopsy in biopsies]))
        write_text(folder / names.PAGE, pages.patient_page(name, results, biopsies, followed, pairs))

    def by_patient(self, results: Sequence[Result]) -> list[list[Result]]:
        grouped: dict[str | None, list[Result]] = {patient: [] for patient in self.patients}
        for result in results:
            grouped.get(result.patient, []).append(result)
        return list(grouped.values())

    def cohort(self, results: Sequence[Result]) -> None:
        """The summary comes last, so a folder that has one is complete."""
        root, charts = self.folder.root, cohort_charts(results)
        self._figures(root, charts)
        write_text(root / names.MULTIQC, exports.multiqc_content(results))
        write_text(root / names.PAGE, pages.cohort_page(results, charts, self.patients))
        write_text(root / names.SUMMARY, summary_lines(results))

    def _figures(self, folder: Path, charts: Mapping[str, Chart]) -> None:
        for name, chart in charts.items():
            for path in self.folder.figure_paths(folder, name):
                write_figure(path, chart)

    def _joined_pyclone(self, results: Sequence[Result]) -> Iterator[str]:
        yield _PYCLONE_HEADER
        for result in results:
            blocks = text_blocks(self.folder.sample(result.sample) / names.PYCLONE)
            yield from (block.removeprefix(_PYCLONE_HEADER) for block in blocks)
