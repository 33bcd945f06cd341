"""A sample's record as JSON: `result.json`, and the files that pass between stages."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from vafscope.core.result import Result, Stage
from vafscope.files.reading import first_bytes
from vafscope.files.writing import write_text
from vafscope.store.migrations import migrated_result
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_STRUCTURAL

# A structural call takes under a kilobyte.
_MAX_RESULT_BYTES = 20_000_000 + 1000 * MAX_STRUCTURAL
Stored = TypeVar("Stored", bound=BaseModel)


def write_result(path: Path, result: Result) -> None:
    write_text(path, result.model_dump_json() + "\n")


def read_result(path: Path, stage: Stage) -> Result:
    return parse_result(path, first_bytes(path, _MAX_RESULT_BYTES), stage)


def parse_result(path: Path, text: bytes, stage: Stage) -> Result:
    result = parse_record(Result, path, text, stage)
    if result.stage != stage:
        raise InputError(f"{path.name}: this is the output of `{result.stage}`, but that of `{stage}` is needed.")
    return migrated_result(result)


def parse_record(kind: type[Stored], path: Path, text: bytes | str, command: str) -> Stored:
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        if any(fault["loc"] == ("format_version",) for fault in error.errors()):
            version = json.loads(text)["format_version"]
            raise InputError(f"{path.name}: format version {version} needs a newer vafscope.") from error
        raise InputError(f"{path.name}: not the output of `vafscope {command}`, or damaged.") from error
