"""What records of earlier format versions lack, filled in from their own figures. Nothing that they hold changes."""

from vafscope.core.patient import Patient
from vafscope.core.result import Interval, Result, SampleClone


def migrated_result(result: Result) -> Result:
    """Version 1 has no list of clones, but its fit and its prediction give one."""
    if result.format_version > 1 or not result.fit:
        return result
    sizes, everywhere = result.fit.mutations, Interval.of((1, 1, 1))
    clones = [SampleClone(name="clonal", origin="trunk", mutations=sizes.get("clonal", 0), cell_fraction=everywhere)]
    stated = result.prediction.subclones if result.prediction and result.call != "not_assessable" else []
    for rank, subclone in enumerate(stated, 1):
        name, vaf = f"subclone{rank}", subclone.vaf
        fraction = Interval.of(2 * end for end in (vaf.value, vaf.lo, vaf.hi))
        clones.append(SampleClone(name=name, origin="open", mutations=sizes.get(name, 0), cell_fraction=fraction))
        if result.call == "selection":
            clones[-1].origin = "selection"
    return result.model_copy(update={"clones": clones})


def migrated_patient(patient: Patient) -> Patient:
    """Version 1 has no origins. It kept no clone that drift explains, so all but the trunk are open."""
    if patient.clones:
        patient.clones[0].origin = "trunk"
    return patient
