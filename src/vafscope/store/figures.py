"""Figures as files of their own."""

import io
import logging
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from vafscope.files.writing import write_bytes, write_text
from vafscope.report.svg import Chart
from vafscope.store.layout import figure_files

_POINTS_PER_PIXEL, _PNG_DPI = 0.75, 288
# Noto Sans, which has Latin, Greek and Cyrillic letters.
_FONT = "notos"


def write_figure(path: Path, chart: Chart) -> None:
    """As SVG, PDF or PNG, by the path's ending."""
    if path.suffix == ".svg":
        write_text(path, chart.svg())
    else:
        write_bytes(path, _pdf(chart) if path.suffix == ".pdf" else _png(chart))


def _pdf(chart: Chart) -> bytes:
    from fpdf import FPDF
    from pymupdf_fonts import myfont

    # It would tell, for every figure, of a font table that no PDF needs.
    logging.getLogger("fontTools.subset").setLevel(logging.ERROR)
    width, height = (side * _POINTS_PER_PIXEL for side in chart.size)
    document = FPDF(unit="pt", format=(width, height))
    document.set_creation_date(datetime.fromtimestamp(0, UTC))
    document.add_page()
    with TemporaryDirectory() as folder:
        (font := Path(folder, "font.ttf")).write_bytes(myfont(_FONT))
        document.add_font(_FONT, fname=font)
        letters = document.fonts[_FONT].cmap  # type: ignore[union-attr]
        # A letter that the font lacks, as in Chinese, is written as its code, so that names stay distinct.
        drawing = "".join(each if ord(each) in letters else f"[U+{ord(each):04X}]" for each in chart.svg(_FONT))
        document.image(io.BytesIO(drawing.encode()), 0, 0, width, height)
        return bytes(document.output())


def _png(chart: Chart) -> bytes:
    from pypdfium2 import PdfDocument

    content = io.BytesIO()
    with closing(PdfDocument(_pdf(chart))) as document, closing(document[0].render(scale=_PNG_DPI / 72)) as bitmap:
        bitmap.to_pil().save(content, "PNG", dpi=(_PNG_DPI, _PNG_DPI))
    return content.getvalue()


def write_figures(folder: Path, charts: Mapping[str, Chart], formats: Sequence[str]) -> None:
    for name, chart in charts.items():
        for file in figure_files([name], formats):
            write_figure(folder / file, chart)
