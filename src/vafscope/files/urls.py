"""URLs in the place of files. vafscope fetches none, but passes them on to a pipeline that does."""

import re
from pathlib import Path
from urllib.parse import quote, unquote

# As written, as a command line's path shortens it, or as `url_as_path` codes it.
_URL = re.compile(r"[A-Za-z][A-Za-z\d+]+:(/|%2F%2F)")


def is_url(location: str | Path) -> bool:
    return bool(_URL.match(str(location)))


def url_as_path(url: str) -> Path:
    """A path would lose a URL's double slashes, so they are coded."""
    return Path(quote(url, safe=":"))


def location_text(path: Path) -> str:
    text = str(path)
    if not (url := _URL.match(text)):
        return text
    return text.replace(":/", "://", 1) if url[1] == "/" else unquote(text)
