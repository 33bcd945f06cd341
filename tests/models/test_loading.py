"""Model files."""

import numpy as np
import onnx
import pytest

from tests.run.test_survival import sheet_of
from tests.support import ROOT, TEST_DATA, vafscope, write
from vafscope import analyse
from vafscope.featurize.stage import FEATURIZERS
from vafscope.models.card import CARD_KEY
from vafscope.models.evolution import Model
from vafscope.models.shipped import FOLDER
from vafscope.predict.recipes import open_model
from vafscope.support.errors import InputError


@pytest.mark.parametrize("fault", ["empty", "cut", "text", "other kind", "flipped weight", "newer"])
@pytest.mark.parametrize(
    ("option", "name", "other"),
    [("--model", "default.onnx", "lumpy.npz"), ("--filter-model", "mutect2.npz", "default.onnx")],
)
def test_a_corrupt_or_foreign_model_is_refused_before_any_work(tmp_path, fault, option, name, other):
    whole, middle = (FOLDER / name).read_bytes(), (FOLDER / name).stat().st_size // 2
    contents = {"empty": b"", "cut": whole[:middle], "text": b"hello", "other kind": (FOLDER / other).read_bytes()}
    contents["flipped weight"] = whole[:middle] + bytes([whole[middle] ^ 64]) + whole[middle + 1 :]
    model = write(tmp_path / "model", contents.get(fault, whole.replace(b'"format_version":2', b'"format_version":3')))
    if (fault, option) == ("newer", "--filter-model"):
        arrays = dict(np.load(FOLDER / name))
        with model.open("wb") as handle:
            np.savez(
                handle,
                **arrays | {"contents": str(arrays["contents"]).replace('"format_version":2', '"format_version":3')},
            )
    done = vafscope("run", "--input", sheet_of(tmp_path, "a"), "--outdir", tmp_path / "out", option, model)
    assert (done.code, (tmp_path / "out").exists()) == (1, False)
    assert done.err.startswith("Error: model: ")


def with_card(path, change):
    model, metadata = Model(FOLDER / "default.onnx"), onnx.ModelProto()
    change(model.card)
    onnx.helper.set_model_props(metadata, {CARD_KEY: model.card.model_dump_json()})
    return write(path, model.content[: model.card.graph_bytes] + metadata.SerializeToString())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda card: card.inputs.histograms["all"].__setitem__(50, 0.39), "other bins of VAF"),
        (lambda card: card.inputs.context.__setitem__(0, "age"), "the input 'age'"),
        (lambda card: setattr(card, "recipe", "other"), "recipe 'other' is not known"),
    ],
)
def test_a_model_whose_inputs_we_do_not_make_is_refused(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        analyse(TEST_DATA / "neutral.vcf.gz", model=with_card(tmp_path / "m", change))


def test_a_card_of_the_first_release_does_not_follow_a_change_of_our_bins(monkeypatch):
    shifted = FEATURIZERS["lineage"].inputs.model_copy(deep=True)
    shifted.histograms["all"] = [edge * 1.02 for edge in shifted.histograms["all"]]
    monkeypatch.setitem(FEATURIZERS, "lineage", FEATURIZERS["lineage"]._replace(inputs=shifted))
    with pytest.raises(InputError, match="other bins of VAF"):
        open_model(str(ROOT / "tests/stored/1/model.onnx"))


def test_the_cards_thresholds_make_the_call_and_a_replaced_file_is_noticed(tmp_path):
    calls = []
    for most in (0.33, 0.01):
        model = with_card(tmp_path / "m", lambda card, most=most: setattr(card.thresholds, "neutral", most))
        calls.append(analyse(TEST_DATA / "neutral.vcf.gz", 0.85, model=model).call)
    assert calls == ["neutral", "inconclusive"]
