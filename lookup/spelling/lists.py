"""Names that share their beginning in a list: ERK1/2, GSK3α/β, and IL-4 and -13."""

import re

_LAST_PART = re.compile(r"(.*[A-Za-z][-‐ ]?)(\d{1,2})[a-z]?|(.*\w\w[-‐ ]?)([α-ω])|(.*(?:\d|\w\w[-‐ ]))([A-Za-z])")
_END = r"(?![\w%]|[.,]\d| ?(?:[µμmn][MLlg]|h|hr|min|hours?|days?|weeks?|of)\b)"
_MEMBERS = r"\d{1,2}[a-z]?", "[α-ω]", "[A-Za-z]"
_RESTS = [
    re.compile(
        rf"(?:/[-‐]?{each})+{_END}" + (rf"|(?:, [-‐]?{each})*,? (?:and|or) [-‐]?{each}{_END}" if kind < 2 else "")
    )
    for kind, each in enumerate(_MEMBERS)
]


def listed_with(name: str, following: str) -> tuple[list[str], str]:
    """The other names of a list that starts with this one, and the text that they take up after it."""
    parts = _LAST_PART.fullmatch(name)
    if not parts or not parts.lastindex:
        return [], ""
    kind, stem = parts.lastindex // 2 - 1, parts[parts.lastindex - 1]
    rest = _RESTS[kind].match(following)
    return ([stem + each for each in re.findall(_MEMBERS[kind], rest[0])], rest[0]) if rest else ([], "")
