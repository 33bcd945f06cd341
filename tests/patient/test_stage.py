"""A patient's files, by each route, and what goes wrong with biopsies."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

import vafscope as api
from tests.support import files_in, read_tsv, run_rows, shared, vafscope, write
from vafscope.patient.times import elapsed_times

SIZES = [200, 60, 60]


def biopsy(second, third, seed=1, called=False, shift=0):
    """A trunk and two clones with these fractions, at a purity of 0.8."""
    rng, size = np.random.default_rng(seed), sum(SIZES)
    reads = rng.binomial(200, np.repeat([1, second, third], SIZES) * 0.4 + 0.001)
    place = {"chrom": np.arange(size) % 22 + 1, "pos": np.arange(size) * 10_007 + 1 + shift, "ref": "C", "alt": "T"}
    table = pd.DataFrame(place | {"alt_reads": reads, "depth": 200})
    table["gene"], table["protein_change"] = np.where(table.index == 200, "TP53", ""), "p.R175H"
    return table[reads >= 8] if called else table


def run_patient(folder, tables, *options, **columns):
    rows = [
        {"sample": name, "vcf": write(folder / f"{at}.csv", table.to_csv(index=False)), "purity": 0.8, "patient": "P"}
        | {column: values[at] for column, values in columns.items()}
        for at, (name, table) in enumerate(tables.items())
    ]
    done, _ = run_rows(folder, rows, *options)
    return done, json.loads((folder / "out/patients/P/patient.json").read_text())


def fates(folder, first, second):
    rows = read_tsv(folder / "out/patients/P/clones_followed.tsv")
    return [row for row in rows if (row["sample"], row["other_sample"]) == (first, second)]


def test_a_relapse_is_told_in_the_first_lines_and_in_every_file(tmp_path):
    tables = {"relapse": biopsy(1, 0, 2), "primary": biopsy(0.1, 0.6)}
    genes = write(tmp_path / "genes", "TP53\n")
    done, record = run_patient(
        tmp_path, tables, "--genes", genes, "--figures=svg,pdf", time=["2021-06-01", "2020-06-01"]
    )
    folder = tmp_path / "out/patients/P"
    assert done.code == 0
    assert record["answer"][0].startswith("Clone 2, with 60 mutations, rose from 1")
    assert record["answer"][0].endswith("of the cells in primary to all of relapse.")
    swept, gone = fates(tmp_path, "primary", "relapse")
    assert (swept["fate"], gone["fate"]) == ("swept", "absent")
    assert float(swept["growth_rate_lo"]) > 0 > float(gone["growth_rate_hi"])
    clones = read_tsv(folder / "clones.tsv")
    assert [(row["clone"], row["parent"], row["mutations"]) for row in clones] == [
        ("1", "", "200"),
        ("2", "1", "60"),
        ("3", "1", "60"),
    ]
    assert float(clones[2]["primary_lo"]) < 0.6 < float(clones[2]["primary_hi"]) + 0.01
    assert (folder / "tree.nwk").read_text() == "(clone2:60,clone3:60)clone1:200;\n"
    assert "60 mutations: TP53" in (folder / "figures/tree.svg").read_text()
    assert {"fish.pdf", "map.pdf", "pair1.svg"} <= {path.name for path in (folder / "figures").iterdir()}
    assert len(read_tsv(folder / "mutations.tsv.gz")) == 320


def test_biopsies_called_apart_give_the_same_clones_and_a_full_export(tmp_path):
    tables = {"a": biopsy(0.6, 0.3, called=True), "b": biopsy(0.6, 0, 2, called=True)}
    record = run_patient(tmp_path, tables)[1]
    assert [row["fate"] for row in fates(tmp_path, "a", "b")] == ["cannot tell", "absent"]
    assert [each["called_apart"] for each in record["biopsies"]] == [False, True]
    exported = pd.read_csv(tmp_path / "out/patients/P/pyclone_vi.tsv", sep="\t")
    assert exported.groupby("mutation_id").sample_id.nunique().tolist() == [2] * 320


def test_an_exome_beside_a_genome_invents_no_clone(tmp_path):
    genome = pd.concat([biopsy(1, 1, seed, shift=seed) for seed in range(4)])
    exome = pd.concat([biopsy(1, 1, seed + 4, shift=seed) for seed in range(4)])[::25]
    record = run_patient(tmp_path, {"genome": genome, "exome": exome})[1]
    assert [clone["mutations"] for clone in record["clones"]] == [len(genome)]
    assert [each["coverage"] for each in record["biopsies"]] == [1, pytest.approx(0.04, abs=0.01)]
    assert any("smaller territory" in note for note in record["notes"])


@pytest.mark.parametrize("hypermutated", [True, False], ids=["by its spectrum", "by its targets"])
def test_a_relapse_with_far_more_mutations_keeps_its_clone(tmp_path, hypermutated):
    relapse = pd.concat([biopsy(1, 1, seed, shift=seed) for seed in range(4)], ignore_index=True)
    relapse["alt"] = np.where(hypermutated & (relapse.index >= 60), "T", "G")
    targets = write(tmp_path / "all.bed", "".join(f"{chrom}\t0\t9000000\n" for chrom in range(1, 23)))
    tables = {"primary": biopsy(1, 1, 9)[:60].assign(alt="G"), "relapse": relapse}
    record = run_patient(tmp_path, tables, targets=["" if hypermutated else targets] * 2)[1]
    assert [clone["mutations"] for clone in record["clones"]] == [60, len(relapse) - 60]


def test_mutations_match_by_id_where_they_have_no_position(tmp_path):
    tables = {"a": biopsy(0.7, 0), "b": biopsy(0, 0.7, 2)}
    by_id = {
        name: t[["alt_reads", "depth"]].assign(mutation_id="m" + t.index.astype(str))[::-1]
        for name, t in tables.items()
    }
    assert [clone["mutations"] for clone in run_patient(tmp_path, by_id)[1]["clones"]] == SIZES


def test_a_peak_that_another_region_is_filled_by_may_be_mixing(tmp_path):
    tables = {"edge": biopsy(0.6, 0), "centre": biopsy(1, 0, 2)}
    for times, reading in ((["", ""], "mixing"), ([0, 5], "agrees")):
        record = run_patient(tmp_path, tables, time=times, ploidy=[2, 2])[1]
        assert [own["reading"] for own in record["own_subclones"] if own["sample"] == "edge"] == [reading]
        out = next(tmp_path.rglob("summary.tsv")).parent
        assert pd.read_csv(out / "summary.tsv", sep="\t").joint_reading[0] == reading


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (biopsy(0.5, 0, shift=3), "'odd' shares no trunk with the other biopsies"),
        (biopsy(0.5, 0).assign(alt_reads=0), "'odd' has no variant reads"),
        (biopsy(0.5, 0).assign(depth=0), "'odd' failed"),
        (biopsy(0.5, 0)[["alt_reads", "depth"]], "'odd' has neither positions nor ids"),
    ],
    ids=["swapped", "empty", "failed", "nameless"],
)
def test_a_biopsy_that_cannot_be_joined_is_named_and_the_others_go_on(tmp_path, odd, words):
    done, record = run_patient(tmp_path, {"a": biopsy(0.7, 0), "odd": odd, "b": biopsy(0, 0.7, 2)})
    assert words in done.err and words in record["warnings"][0]
    assert ([each["sample"] for each in record["biopsies"]], len(record["clones"])) == (["a", "b"], 3)


def test_biopsies_on_different_builds_are_named_as_such(tmp_path):
    tables = {
        "a": biopsy(0.7, 0).assign(NCBI_Build="GRCh37"),
        "b": biopsy(0.7, 0, shift=40_001).assign(NCBI_Build="hg38"),
    }
    done, record = run_patient(tmp_path, tables)
    assert "'b' is on another genome build than 'a' (GRCh38 against GRCh37)" in done.err
    assert (done.code, record["clones"]) == (0, [])


def test_the_command_the_report_and_python_agree_with_run(tmp_path):
    tables = {"a": biopsy(0.7, 0), "b": biopsy(0.2, 0.7, 2)}
    run_patient(tmp_path, tables, time=[0, 30])
    expected, results = (
        files_in(tmp_path / "out/patients"),
        [tmp_path / f"out/samples/{name}/result.json" for name in "ab"],
    )
    assert vafscope("patient", *results, "--outdir", tmp_path / "alone").code == 0
    assert (
        vafscope("report", *results, "--patient", tmp_path / "alone/patients/P", "--outdir", tmp_path / "again").code
        == 0
    )
    assert vafscope("patient", *results, "--outdir", tmp_path / "out").code == 0
    for folder in ("alone", "again", "out"):
        assert files_in(tmp_path / folder / "patients") == expected
    assert (tmp_path / "out/summary.tsv").exists()

    analyses = [
        api.analyse(table, 0.8, sample=name, time=day)
        for (name, table), day in zip(tables.items(), (0, 30), strict=True)
    ]
    patient = api.analyse_patient(analyses)
    assert patient.clones.b.tolist() == [float(row["b"]) for row in read_tsv(tmp_path / "out/patients/P/clones.tsv")]
    assert patient.changes.growth_rate.notna().any() and len(patient.mutations) == 320
    assert "<svg" in patient.plot("fish")._repr_svg_()
    patient.save_report(tmp_path / "page.html")
    assert 'href="../' not in (tmp_path / "page.html").read_text()
    with pytest.raises(api.InputError, match="two or more"):
        api.analyse_patient(analyses[:1])


def test_the_command_replaces_no_file_of_another(tmp_path):
    run_patient(tmp_path, {"a": biopsy(0.7, 0), "b": biopsy(0, 0.7, 2)})
    results = [tmp_path / f"out/samples/{name}/result.json" for name in "ab"]
    own = write(tmp_path / "mine/patients/P/clones.tsv", "mine")
    assert "--overwrite" in vafscope("patient", *results, "--outdir", tmp_path / "mine").err
    assert own.read_text() == "mine"


def test_simulated_patients_run_as_they_are(tmp_path):
    options = ("--kind=patients", "--tumours=2", "--clones=3", "--mutation-rate=0", "--called-apart", "--aneuploid")
    assert vafscope("simulate", *options, "--output", tmp_path / "in").code == 0
    assert "is not empty" in vafscope("simulate", *options, "--output", tmp_path / "in").err
    assert vafscope("run", "--input", tmp_path / "in/samplesheet.tsv", "--outdir", tmp_path, "--jobs=1").code == 0
    truth, found = (
        pd.read_csv(tmp_path / name, sep="\t")
        for name in ("in/tumour1/truth_mutations.tsv.gz", "patients/tumour1/mutations.tsv.gz")
    )
    assert np.mean((truth.clone == 1) == (found.clone == 1)) > 0.9


@pytest.mark.parametrize(
    ("times", "elapsed"),
    [
        (["10", "2,5", "-1"], [11, 3.5, 0]),
        (["2021-03-14", "2021/3/1 00:00:00", "15.03.2021", str(date(2021, 3, 2))], [13, 0, 14, 1]),
        (["14 Mar 2021", "March 15, 2021", "16-Mar-2021"], [0, 1, 2]),
        ([None, None], None),
    ],
)
def test_times(times, elapsed):
    assert elapsed_times(times) == elapsed


@pytest.mark.parametrize(
    "times", [["03/04/2021", "1"], ["1", None], ["1", "2021-03-14"], ["1,000", "2"], ["2021-02-30", "1"]]
)
def test_doubtful_times_are_refused(times):
    with pytest.raises(ValueError, match=r"only some|some are|neither"):
        elapsed_times(times)


def real_patient(name, purities, **times):
    files = {sample: shared(f"evolution/real/{name}_{sample}.tsv.gz") for sample in purities}
    return api.analyse_patient([api.analyse(files[s], purities[s], sample=s, time=times.get(s)) for s in purities])


def test_aml31s_relapse_has_a_founder_with_a_clone_inside_and_has_lost_the_primarys_subclones():
    patient = real_patient(
        "AML31", {"primary_alldna": 0.907, "relapse_alldna": 0.364}, primary_alldna=0, relapse_alldna=1
    )
    clones = patient.clones.set_index("clone").query("origin != 'artefact'")
    (founder,) = clones.query("primary_alldna < 0.1 and relapse_alldna > 0.9").index
    assert patient.result.answer[0].startswith(f"Clone {founder}, with 5")
    assert "rose from 4%" in patient.result.answer[0]
    assert (clones.query("parent == @founder").relapse_alldna > 0.3).any()
    assert clones.query("0.2 < primary_alldna < 0.8").relapse_alldna.max() < 0.02
    assert (clones.primary_alldna > 0.8).sum() == 1


def test_cruk0001_has_a_trunk_and_private_clones():
    clones = real_patient("CRUK0001", {"R1": 0.21, "R2": 0.14, "R3": 0.11}).clones
    assert 130 < clones.mutations[0] < 200
    present = clones[["R1", "R2", "R3"]] > 0
    assert present[present.sum(axis=1) == 1].any().all()


def test_a_given_purity_that_the_tiny_trunk_bears_out_outranks_each_biopsys_own_peak():
    folder = shared("patients/mixing")
    biopsies = [
        api.analyse(folder / row.vcf, row.purity, sample=row.sample)
        for row in pd.read_csv(folder / "sheet.csv").itertuples()
    ]
    patient = api.analyse_patient(biopsies)
    assert [biopsy.purity for biopsy in patient.result.biopsies] == pytest.approx([1] * 4, abs=0.03)
    assert sorted(patient.clones.mutations)[-4:] == pytest.approx([29, 30, 34, 37], abs=1)
