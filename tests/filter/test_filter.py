"""tlsub-filter, its labels, its two methods and its evaluation."""

import gzip
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.filter_data import source_files
from benchmarks.tca import kernel_components
from tests.support import program, read_tsv, shared, vafscope, vcf_text, write, write_sheet
from vafscope.core.samples import SampleNames
from vafscope.filter import feature_sets, tca
from vafscope.filter.evaluation import Evaluation
from vafscope.filter.features import declared_features, read_call_set
from vafscope.filter.labels import normalised
from vafscope.filter.model_files import load_filters
from vafscope.filter.sources import read_sources
from vafscope.read.junctions import Site


def records(path):
    text = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


def info(record):
    return dict(entry.partition("=")[::2] for entry in record[7].split(";"))


def sources(name):
    shared("filter")
    (labelled,) = read_sources(source_files(name)).values()
    return labelled


def sources_sheet(folder, name, chosen=slice(None)):
    shared("filter")
    rows = [{"vcf": s.vcf, "truth": s.truth, "proportion": s.proportion} for s in source_files(name)[chosen]]
    return write_sheet(folder / "sources.csv", rows)


def toy_source(folder, true, false, offset=0):
    calls = [
        f"1 {100 * n} . A C . . . AD 30,0 {60 - n % 5},{20 if n <= true else 2}" for n in range(1, true + false + 1)
    ]
    truth = vcf_text(*(f"chr1 {100 * n + offset} . A C . PASS ." for n in range(1, max(true, 1) + 1)), samples=())
    return f"{write(folder / 'calls.vcf', vcf_text(*calls))}::{write(folder / 'truth.vcf', truth)}"


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("mutect2", [(1026, 1560), (914, 2235), (956, 2431), (1059, 4329), (1050, 1225)]),
        ("lumpy", [(121, 158), (140, 183), (158, 180), (160, 190), (162, 213), (155, 203)]),
        ("freebayes", [(638, 2372), (835, 2370), (865, 2455), (881, 2497), (883, 2464), (880, 2522)]),
    ],
)
def test_labels_are_those_that_the_data_come_with(name, counts):
    assert [(source.true.sum(), (~source.true).sum()) for source in sources(name)] == counts


@given(st.text("AC", min_size=12, max_size=20), st.integers(2, 6), st.integers(2, 6), st.integers(1, 3))
def test_deletions_are_equal_exactly_when_they_give_the_same_sequence(tail, first, second, length):
    genome = "G" + tail

    def change(pos):
        site = Site("1", pos, genome[pos - 1 : pos + length + 1], genome[pos - 1] + genome[pos + length], "")
        return list(normalised(site, site.alt, lambda _, at: genome[at - 1]))

    same = genome[:first] + genome[first + length :] == genome[:second] + genome[second + length :]
    assert (change(first) == change(second)) == same


@pytest.mark.parametrize(
    ("name", "method", "measure", "overall", "group", "weakest"),
    [
        ("mutect2", "pooled", "f1", 0.97, "VAF under 0.1", 0.82),
        ("freebayes", "pooled", "f1", 0.91, "0.05", 0.70),
        ("lumpy", "pooled", "f1", 0.95, "0.05", 0.90),
        ("lumpy", "tca", "accuracy", 0.89, "0.3", 0.89),
    ],
)
def test_quality_with_sources_and_loci_held_out(name, method, measure, overall, group, weakest):
    scores = {score.group: getattr(score, measure) for score in Evaluation(sources(name), 3, [1]).scores(method)}
    assert scores["all"] >= overall
    assert scores[group] >= weakest


def test_tca_in_d_by_d_equals_the_n_by_n_form():
    rng = np.random.default_rng(1)
    source, target = rng.gamma(2, size=(120, 12)) * np.arange(1, 13), rng.gamma(3, size=(80, 12))
    ours = tca.unit_rows(np.vstack([source, target])) @ tca.tca_projection(source, target, 8)
    theirs = kernel_components(source, target, 8)
    assert ours * np.sign(np.sum(ours * theirs, axis=0)) == pytest.approx(theirs, abs=1e-6)


def test_the_papers_method_uses_its_26_features_and_balanced_classes(tmp_path):
    sheet = sources_sheet(tmp_path, "lumpy")
    assert vafscope("train", "--sources", sheet, "--method", "tca", "--output", tmp_path / "m").code == 0
    (saved,) = load_filters(str(tmp_path / "m"))
    assert saved.card.features == feature_sets.PAPER.features
    assert len(saved.card.features) == 26
    assert tca.balanced(saved.sources[0], np.random.default_rng(1))[1].mean() == 0.5


@pytest.mark.parametrize("method", ["pooled", "tca"])
def test_every_record_is_kept_mates_agree_and_bcftools_reads_it(tmp_path, method):
    sheet, calls = sources_sheet(tmp_path, "lumpy", slice(1, None)), shared("filter/simulated/p05/lumpy_svtyper.vcf.gz")
    output = tmp_path / "out.vcf.gz"
    assert vafscope("tlsub-filter", calls, "--sources", sheet, "--method", method, "--output", output).code == 0
    before, after = records(calls), records(output)
    assert [r[:6] + r[8:] for r in after] == [r[:6] + r[8:] for r in before]
    assert all(new[7].startswith(old[7] + ";") for old, new in zip(before, after, strict=True))
    assert all(r[6] == ("PASS" if float(info(r)["TLSUB_P"]) > 0.5 else "tlsub") for r in after)
    by_id = {record[2]: info(record)["TLSUB_P"] for record in after}
    mates = [(by_id[record[2]], by_id[info(record)["MATEID"]]) for record in after if "MATEID" in info(record)]
    assert len(mates) > 20
    assert all(one == other for one, other in mates)
    query = subprocess.run(
        [program("bcftools"), "query", "-f", "%FILTER %TLSUB_P\n", output], capture_output=True, check=True
    )
    assert query.stdout.count(b"\n") == len(before)
    # SVTyper gives real junctions at a low proportion the genotype 0/0.
    assert sum(record[6] == "PASS" and record[9].startswith("0/0") for record in after) > 50


def test_a_saved_model_equals_its_sources_and_filtering_twice_changes_nothing(tmp_path):
    sheet, calls = sources_sheet(tmp_path, "mutect2", slice(1)), shared("formats/small_variants/mutect2_sarek.vcf.gz")
    assert vafscope("train", "--sources", sheet, "--output", tmp_path / "model").code == 0
    for vcf, output, *how in ((calls, "a", "--sources", sheet), (tmp_path / "a", "b", "--model", tmp_path / "model")):
        assert vafscope("tlsub-filter", vcf, "--output", tmp_path / output, *how).code == 0
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()
    for old, new in zip(records(calls), records(tmp_path / "b"), strict=True):
        assert info(new)["CALLER_FILTER"] == old[6].replace(";", ",")
        # The truth set has no indels, so the caller's verdict on them stands.
        if len(old[3]) != len(old[4].split(",")[0]):
            assert "TLSUB_UNSCORED" in info(new)
            assert (new[6] == "PASS") == (old[6] == "PASS")


def test_positions_and_names_are_not_features(tmp_path):
    calls = shared("filter/seqc2_hcc1395_wes/SRR7890844.mutect2.vcf.gz")
    rows = [line.split("\t") for line in gzip.decompress(calls.read_bytes()).decode().replace("SRR", "x").splitlines()]
    moved = "".join("\t".join(row if row[0].startswith("#") else ["chr9", "7", "id", *row[3:]]) + "\n" for row in rows)
    features = [read_call_set(path, SampleNames()).features for path in (calls, write(tmp_path / "moved", moved))]
    assert np.array_equal(*features, equal_nan=True)


def test_raw_mutect2_calls_of_an_unseen_run_and_unseen_chromosomes_are_filtered_nearly_as_well(tmp_path):
    def cut(path, name, wanted, raw=False):
        rows = [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
        rows = [
            r if r[0][0] == "#" or not raw else [*r[:6], ".", *r[7:]] for r in rows if r[0][0] == "#" or wanted(r[0])
        ]
        return write(tmp_path / name, "".join("\t".join(row) + "\n" for row in rows))

    shared("filter")
    unseen, *seen = source_files("mutect2")
    held_out = {f"chr{number}" for number in range(1, 23, 3)}
    pairs = [f"--source={cut(s.vcf, s.vcf.name, lambda chrom: chrom not in held_out)}::{s.truth}" for s in seen]
    assert vafscope("train", *pairs, "--output", tmp_path / "model").code == 0
    truth, f1 = {(r[0], r[1], r[4]) for r in records(unseen.truth)}, []
    for raw in (False, True):
        calls = cut(unseen.vcf, "calls", held_out.__contains__, raw)
        assert vafscope("tlsub-filter", calls, "--model", tmp_path / "model", "--output", tmp_path / "out").code == 0
        scored = np.array(
            [(r[6] == "PASS", (r[0], r[1], r[4]) in truth) for r in records(tmp_path / "out") if "TLSUB_P" in r[7]]
        )
        f1.append(2 * scored.all(axis=1).sum() / scored.sum())
    assert min(f1) > 0.95
    assert f1[1] > f1[0] - 0.02
    assert "Warning" not in vafscope("extract", tmp_path / "out", "--output", tmp_path / "c").err


@pytest.mark.parametrize(
    ("file", "caller"),
    [
        ("structural/manta_colo829.vcf", "Manta"),
        ("structural/delly_hcc1143.vcf.gz", "Delly"),
        ("structural/gridss_colo829.vcf.gz", "GRIDSS"),
        ("structural/esvee_purple_colo829.vcf.gz", "ESVEE"),
        ("small_variants/strelka2_bcbio_snpeff.vcf.gz", "Strelka"),
        ("small_variants/somaticsniper_simulated.vcf.gz", "SomaticSniper"),
        ("small_variants/varscan2_somatic_only.vcf", "VarScan2"),
    ],
)
def test_each_caller_has_features_and_is_refused_by_anothers_model(tmp_path, file, caller):
    calls = read_call_set(shared(f"formats/{file}"), SampleNames(), declared_features(caller))
    assert np.mean(~np.isnan(calls.features).all(axis=0)) > 0.7
    done = vafscope("tlsub-filter", shared(f"formats/{file}"), "--model", "mutect2", "--output", tmp_path / "out")
    assert f"these are {caller} calls" in done.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("method", ["pooled", "tca"])
@pytest.mark.parametrize(
    ("source", "cause"),
    [((30, 0), "at least 5 of each"), ((3, 7), "at least 5 of each"), ((30, 30, 7), "one genome build")],
)
def test_sources_that_cannot_teach_are_refused(tmp_path, source, cause, method):
    pair = toy_source(tmp_path, *source)
    done = vafscope(
        "tlsub-filter", tmp_path / "calls.vcf", "--source", pair, "--method", method, "--output", tmp_path / "o"
    )
    assert cause in done.err


@pytest.mark.parametrize("method", ["pooled", "tca"])
def test_ten_clear_calls_give_a_sound_filter(tmp_path, method):
    pair = toy_source(tmp_path, 5, 5)
    vafscope("tlsub-filter", tmp_path / "calls.vcf", "--source", pair, "--method", method, "--output", tmp_path / "o")
    assert [record[6] for record in records(tmp_path / "o")] == ["PASS"] * 5 + ["tlsub"] * 5


def test_calls_stripped_of_their_fields_are_refused(tmp_path):
    vcf = write(tmp_path / "v", vcf_text("1 1 . A C . . . GT 0/0 0/1", header=["##source=Mutect2"]))
    assert (
        "fields that the filter needs"
        in vafscope("tlsub-filter", vcf, "--model", "mutect2", "--output", tmp_path / "o").err
    )


def test_the_evaluation_command(tmp_path):
    sheet = sources_sheet(tmp_path, "lumpy", slice(None, None, 2))
    assert vafscope("evaluate-filter", "--sources", sheet, "--outdir", tmp_path, "--folds", 2).code == 0
    scores = read_tsv(tmp_path / "filter_scores.tsv")
    f1 = {row["method"]: float(row["f1"]) for row in scores if row["group"] == "all"}
    assert f1["caller"] < 0.7 < min(f1["vote"], f1["tca"], f1["pooled"])
    assert {row["group"] for row in scores if row["by"] == "proportion"} == {"0.05", "0.15", "0.25"}
    correlations = {(row["tca"], row["feature"]): row for row in read_tsv(tmp_path / "filter_correlations.tsv")}
    assert float(correlations["before", "T/SU"]["correlation_with_proportion"]) > 0.4
    assert ("after", "component 1") in correlations
    assert (tmp_path / "filter_report.html").read_text().count("<svg") == 8


@pytest.mark.parametrize("proportion", ["-0.5", "300", "0", "120%"])
def test_an_impossible_proportion_is_refused(tmp_path, proportion):
    sheet = write(tmp_path / "sources.csv", f"vcf,truth,proportion\na.vcf,b.vcf,{proportion}\n")
    assert "must be above 0 and at most 1" in vafscope("check-sources", sheet, "--output", tmp_path / "out").err
