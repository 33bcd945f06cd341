"""summary.tsv: one row for each sample."""

from collections.abc import Iterator, Sequence

from vafscope.core.clones import DISCLAIMED
from vafscope.core.result import Estimate, Interval, Prediction, Result
from vafscope.core.verdict import purity_sensitive
from vafscope.files import tsv

Row = dict[str, str | float | None]


def summary_row(result: Result) -> Row:
    # The first release stored estimates for samples that it could not assess.
    prediction = result.prediction if result.call != "not_assessable" else None
    purity, evidence = result.purity, result.evidence
    subclones = dict(enumerate(prediction.subclones if prediction else [], 1))

    def by_subclone(rank: int, quantity: str) -> Row:
        return interval_columns(f"subclone{rank}_{quantity}", getattr(subclones.get(rank), quantity, None))

    row: Row = {
        "sample": result.sample,
        "patient": result.patient,
        "call": result.call,
        "reason": result.reason,
        "p_selection": prediction.p_selection if prediction else None,
        "n_subclones": len(subclones) if prediction else None,
        **by_subclone(1, "vaf"),
        **by_subclone(2, "vaf"),
        **interval_columns("mutation_rate", prediction.mutation_rate if prediction else None),
        **by_subclone(1, "fitness"),
        **by_subclone(1, "emergence"),
        **by_subclone(2, "fitness"),
        **by_subclone(2, "emergence"),
        "purity_given": purity.given if purity else None,
        "purity_used": purity.used if purity else None,
        "mean_depth": evidence.mean_depth if evidence else None,
        "effective_depth": evidence.effective_depth if evidence else None,
        "n_mutations": evidence.n_mutations if evidence else None,
        "purity_origin": purity.origin if purity and purity.used else None,
        "detection_power": prediction.power.mean if prediction and prediction.power else None,
        "notes": " ".join(result.notes),
        "group": result.group,
        "ploidy": result.karyotype.ploidy,
        "genome_doublings": result.karyotype.doublings,
        "sex": result.karyotype.sex,
        "time": result.time,
        "bayes_factor": prediction.bayes_factor if prediction else None,
        "purity_sensitive": {True: "yes", False: "no", None: None}[purity_sensitive(result) if prediction else None],
        **by_subclone(3, "vaf"),
        **by_subclone(3, "fitness"),
        **by_subclone(3, "emergence"),
        "smallest_resolved": prediction.resolved[0] if prediction and prediction.resolved else None,
        "largest_resolved": prediction.resolved[1] if prediction and prediction.resolved else None,
        "mostly_prior": ",".join(_mostly_prior(prediction)) if prediction else None,
        "joint_reading": ",".join(result.joint_readings) or None,
        "n_clones": sum(clone.origin not in DISCLAIMED and not clone.only_possible for clone in result.clones) or None,
        "purity_used_lo": purity.lo if purity else None,
        "purity_used_hi": purity.hi if purity else None,
        "subclonal_share": result.subclonal_share,
        **{
            column: value
            for name, estimate in (prediction.transferred if prediction else {}).items()
            for column, value in interval_columns(f"transferred_{name}", estimate).items()
        },
    }
    for name, cell in result.carried.items():
        row[f"sheet_{name}" if name in row or name.startswith("transferred_") else name] = cell
    return row


def summary_lines(results: Sequence[Result]) -> Iterator[str]:
    rows = [summary_row(result) for result in results]
    columns = dict.fromkeys(column for row in rows for column in row)
    return tsv.row_lines(list(columns), [[row.get(column) for column in columns] for row in rows])


def interval_columns(name: str, estimate: Estimate | Interval | None) -> Row:
    values = (estimate.value, estimate.lo, estimate.hi) if estimate else (None,) * 3
    return dict(zip((name, f"{name}_lo", f"{name}_hi"), values, strict=True))


def _mostly_prior(prediction: Prediction) -> list[str]:
    """The columns whose estimate is little more than the prior."""
    estimates = {"mutation_rate": prediction.mutation_rate}
    for rank, subclone in enumerate(prediction.subclones, 1):
        estimates |= {f"subclone{rank}_{quantity}": estimate for quantity, estimate in subclone}
    return [name for name, estimate in estimates.items() if estimate and estimate.mostly_prior]
