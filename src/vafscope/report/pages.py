"""HTML pages, each one file that opens offline."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from vafscope.predict.verdict import probability_text
from vafscope.report.histogram import clone_name, histogram_chart
from vafscope.report.summary import summary_row
from vafscope.report.svg import COLOURS, label
from vafscope.result import Result
from vafscope.samples import folder_name

CALL_NAMES = {
    "selection": "Selection",
    "neutral": "Neutral",
    "inconclusive": "Inconclusive",
    "not_assessable": "Not assessable",
    "failed": "Failed",
}


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("vafscope.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": lambda value: "\N{EN DASH}" if value is None else label(value),
        "probability": probability_text,
        "folder": lambda name: quote(folder_name(name)),
    }
    environment.globals |= {
        "call_names": CALL_NAMES,
        "colours": COLOURS,
        "clone_name": clone_name,
        "histogram_chart": histogram_chart,
        "summary_row": summary_row,
    }
    return environment


def cohort_page(results: Sequence[Result]) -> str:
    calls = Counter(result.call for result in results)
    return _templates().get_template("cohort.html").render(results=results, calls=calls)


def sample_page(result: Result) -> str:
    return _templates().get_template("sample.html").render(result=result)
