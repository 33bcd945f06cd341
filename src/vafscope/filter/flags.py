"""Which of a caller's flags the filter may overrule."""

import re
from collections.abc import Collection, Iterable

from vafscope.read.callers import CALLER_FILTER
from vafscope.read.vcf_text import FILTER, INFO, Record, info_value

OUR_FLAG = "tlsub"
_PASSING = ("PASS", ".", "")
# These say that a variant is not the tumour's own. The reads of a germline variant look as good as any.
_NOT_SOMATIC = re.compile(r"germ|normal|(non|not).?somatic|^pon|pon$|panel|contaminat|common|population|dbsnp", re.I)


def caller_verdict(record: Record) -> str:
    """The caller's own FILTER, also in a file that we have filtered before."""
    earlier = CALLER_FILTER in record[INFO] and info_value(record[INFO], CALLER_FILTER).replace(",", ";")
    if not earlier:
        return record[FILTER]
    # Flags may have been added since.
    flags = dict.fromkeys([*flags_of(earlier), *(flag for flag in flags_of(record[FILTER]) if flag != OUR_FLAG)])
    return ";".join(flags) or earlier


def flags_of(verdict: str) -> list[str]:
    return [flag for flag in verdict.split(";") if flag not in _PASSING]


def standing_flags(verdict: str, learned: Collection[str], overruled: Iterable[str] = ()) -> list[str]:
    """Those that stay whatever the filter thinks of the call. `overruled` are those that the user gives up."""
    given_up = {flag.lower() for flag in overruled}
    kept = (flag for flag in flags_of(verdict) if flag not in learned or _NOT_SOMATIC.search(flag))
    return [flag for flag in kept if flag.lower() not in given_up]
