"""The features that a header offers, and the scanner that reads them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.filter_data import source_files
from tests.support import shared, vafscope, vcf_text, write
from vafscope.core.samples import SampleNames
from vafscope.filter.evaluation import Evaluation
from vafscope.filter.features import read_call_set
from vafscope.filter.model_files import load_filters
from vafscope.filter.scanning import Places, info_numbers, sample_numbers
from vafscope.filter.sources import read_sources

NUMBERS = st.floats(-1e9, 1e9).map(lambda value: f"{value:.6g}") | st.integers(-999, 999).map(str)
VALUES = st.lists(NUMBERS | st.sampled_from([".", "", "x", "1x", "é"]), min_size=1, max_size=3)


def as_floats(values):
    return [np.nan if value in (".", "", "x", "1x", "é") else float(value) for value in [*values, "."][:2]]


@given(st.lists(st.dictionaries(st.sampled_from(["A", "AB", "B", "other"]), VALUES, min_size=1), min_size=1))
def test_the_scanner_reads_what_python_does(records):
    infos = [";".join(f"{key}={','.join(values)}" for key, values in record.items()) for record in records]
    found = info_numbers(infos, Places.of({"AB": 2, "A": 2}))
    for row, record in zip(found, records, strict=True):
        expected = [[1, *as_floats(record[key])] if key in record else [np.nan] * 3 for key in ("AB", "A")]
        np.testing.assert_allclose(row, np.ravel(expected), rtol=1e-5, atol=1e-30)


def test_a_cell_that_drops_its_last_fields_has_them_missing():
    found = sample_numbers(["0/1:7,3:10", "0/1", "."], ["GT", "AD", "DP"], Places.of({"DP": 1, "AD": 2}))
    np.testing.assert_array_equal(found[:, [1, 3, 4]], [[10, 7, 3], [np.nan] * 3, [np.nan] * 3])


def test_a_new_callers_fields_are_learned_but_not_those_that_give_the_truth_away(tmp_path):
    declared = {"BIAS": "Strand bias", "CAT": "Entry in COSMIC", "WHERE": "A number", "TELL": "A mark", "BIG": "A name"}
    header = [f'##INFO=<ID={key},Number=1,Type=Float,Description="{words}">' for key, words in declared.items()]
    rng, calls = np.random.default_rng(1), []
    for pos in range(1, 401):
        fields = f"BIAS={rng.normal(3 * (pos % 2)):.2f};WHERE={pos};BIG={rng.integers(10**7)};CAT={rng.integers(9)}"
        calls.append(f"1 {pos} . A C . . {fields}{';TELL=1' * (pos % 2)} AD 30,0 50,10")
    vcf = write(tmp_path / "calls.vcf", vcf_text(*calls, header=["##source=NewCaller-2.1", *header]))
    truth = write(
        tmp_path / "truth.vcf", vcf_text(*(f"1 {pos} . A C . PASS ." for pos in range(1, 401, 2)), samples=())
    )
    assert vafscope("train", "--source", f"{vcf}::{truth}", "--output", tmp_path / "model").code == 0
    card = load_filters(str(tmp_path / "model"))[0].card
    assert card.caller == "NewCaller"
    assert [name for name in card.features if name.removeprefix("I/") in declared] == ["I/BIAS"]


def test_somaticsniper_does_as_well_without_declared_features():
    shared("filter")
    both = (read_sources(source_files("somaticsniper"), declared)["SomaticSniper"] for declared in (True, False))
    declared, undeclared = (next(Evaluation(sources, 2, [1]).scores("pooled")).f1 for sources in both)
    assert undeclared > declared - 0.01


def test_sniffles_read_counts_are_read(tmp_path):
    record = "1 900 Sniffles2.DEL.1 N <DEL> 60 PASS SVTYPE=DEL;END=1900 GT:GQ:DR:DV 0/1:60:21:9"
    vcf = write(tmp_path / "calls.vcf", vcf_text(record, header=["##source=Sniffles2_2.2"], samples=["T"]))
    assert read_call_set(vcf, SampleNames()).columns(["alt_reads", "depth"], slice(None)).tolist() == [[9, 30]]


@pytest.mark.parametrize(("file", "caller"), [("gridss_colo829", "GRIDSS"), ("esvee_purple_colo829", "ESVEE")])
def test_every_breakend_with_reads_has_its_count(file, caller):
    calls = read_call_set(shared(f"formats/structural/{file}.vcf.gz"), SampleNames(), keep_sites=True)
    measured = [row for row, site in enumerate(calls.sites) if "INFERRED" not in site.info]
    assert calls.caller == caller
    assert (calls.columns(["alt_reads"], np.array(measured)) > 0).all()
