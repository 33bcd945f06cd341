"""What the filter may not overrule, and when it may not be trusted."""

import gzip
import re

import pytest

from benchmarks.filter_data import source_files
from tests.filter.test_filter import info, records
from tests.support import run_rows, shared, vafscope, write
from vafscope import filter_calls


def real_calls():
    shared("filter")
    return gzip.decompress(source_files("mutect2")[0].vcf.read_bytes()).decode()


@pytest.mark.parametrize("flag", ["my_blacklist", "germline", "panel_of_normals"])
def test_a_flag_that_is_unknown_or_not_somatic_stays_unless_it_is_given_up(tmp_path, flag):
    vcf = write(tmp_path / "calls.vcf", real_calls().replace("\tPASS\t", f"\t{flag}\t"))
    kept = filter_calls(vcf, tmp_path / "kept.vcf", model="mutect2")
    flagged = [record for record in records(tmp_path / "kept.vcf") if info(record)["CALLER_FILTER"] == flag]
    assert all(flag in record[6].split(";") for record in flagged)
    assert kept.held_back > 300
    # Filtering again must not lose it either.
    filter_calls(tmp_path / "kept.vcf", tmp_path / "again.vcf", model="mutect2")
    assert records(tmp_path / "again.vcf") == records(tmp_path / "kept.vcf")
    vafscope("tlsub-filter", vcf, "--model", "mutect2", "--overrule", flag.upper(), "--output", tmp_path / "freed.vcf")
    assert sum(record[6] == "PASS" for record in records(tmp_path / "freed.vcf")) > kept.passed + 300


def test_a_flag_that_the_sources_held_is_overruled(tmp_path):
    filter_calls(write(tmp_path / "calls.vcf", real_calls()), tmp_path / "out.vcf", model="mutect2")
    assert any(r[6] == "PASS" and info(r)["CALLER_FILTER"] != "PASS" for r in records(tmp_path / "out.vcf"))


def test_calls_far_from_every_source_are_warned_of_on_each_route(tmp_path):
    text = real_calls()
    assert filter_calls(write(tmp_path / "near.vcf", text), tmp_path / "out.vcf", model="mutect2").warning is None
    deep = write(tmp_path / "deep.vcf", re.sub(r"(?<=\d:)(\d+),(\d+)(?=:[\d.e-]+:\d+:)", r"\g<1>0,\g<2>0", text))
    assert "median depth" in filter_calls(deep, tmp_path / "out.vcf", model="mutect2").warning
    done, rows = run_rows(tmp_path, [{"sample": "a", "vcf": deep}], "--filter-model", "mutect2")
    assert "not calibrated" in done.err
    assert "not calibrated" in rows["a"]["notes"]
