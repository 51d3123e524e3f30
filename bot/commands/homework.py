"""The layouts of a textbook's exercise: its numbering, a 2×2 table, a ranking told in words."""

import re

from bot.commands import labels, language

_NONE_OF_A_COUNT = re.compile(r"(?i)\b(?:no|zero)(?= false (?:posi|nega)tives(?:$|[,.;?!]| and))")
_HEADING = re.compile(
    r"(?i)^\s*(?:soal|nomor|no\.?|latihan|tugas|exercise|question|problem)"
    r"(?: no\.? ?| #?|#|(?<=\.))\d+"
    r"(?:\.\d+)*(?:,? (?:halaman|hal\.?|page|p\.) ?\d+)?[.:)]?(?=\s)(?![\s\S]*\bsoal ?\d)"
)
_NUMBERED = re.compile(r"(?m)^ *(\d\d?|[a-d])[.)] +(?=\D)")
_A_MARK = re.compile(
    rf"(?im)^ *(?:[a-z]+\d+ *[(:-]? *)?(?P<no>{labels.NOT})?(?:{labels.RELEVANT})\)? *$"
)
_AT_RANKS = re.compile(
    r"(?i)\b(?:peringkat|posisi|urutan|ranks?|positions?) (?:ke-? ?)?"
    r"(\d+(?:(?:, ?| )(?:and |dan )?\d+\b)+)"
)
_DEPTH = re.compile(
    r"(?i)\btop[- ](\d+)|(\d+) (?:dokumen|hasil|documents|results)(?! (?:yang )?relevan)"
)
_ALL_RELEVANT = re.compile(
    r"(?i)(?:total|jumlah)\D{0,30}relevan\D{0,20}(\d+)|(\d+) (?:dokumen )?relevan"
)
_ASKS_FOR_A_CURVE = re.compile(
    r"(?i)[^:=\n]*\b(?:interpol\w+|kurva|11[- ]points?|11 titik|recall curve)\b"
    r"(?:[^:=\n]*:|[^:=\n]*? (?:untuk|dari|for|of)(?= ))"
)
_SIDE = re.compile(rf"(?i)(?:{labels.NOT})?(?:{labels.SHOWN}|{labels.RELEVANT})\b")
_BESIDE_A_CELL = language.FILLING | {"tp", "fp", "fn", "tn", "total", "jumlah", "unknown"}
_CELL = re.compile(r"(?:(?<![\w-])-)?\d(?:[\d.,]*\d)?%?|\?|\bunknown\b")
_DEEPEST = 200


def plainly(typed: str) -> tuple[str, bool]:
    """The exercise's data as a command gives it, and whether it asks for the curve."""
    typed = _NONE_OF_A_COUNT.sub("0", _HEADING.sub("", typed))
    numbers = "".join(_NUMBERED.findall(typed))
    if len(numbers) > 1 and ("abcd".startswith(numbers) or _counts_up(typed)):
        typed = _NUMBERED.sub("", typed)
    if len(_A_MARK.findall(typed)) > 2:
        typed = _A_MARK.sub(lambda mark: "N" if mark["no"] else "R", typed)
    curve = _ASKS_FOR_A_CURVE.match(typed)
    asks_for_a_curve = curve is not None and _says_nothing_else(curve[0])
    typed = typed[curve.end() :] if curve and asks_for_a_curve else typed
    return _from_a_table(typed) or _from_ranks(typed) or typed, asks_for_a_curve


def _counts_up(typed: str) -> bool:
    return all(number == str(n) for n, number in enumerate(_NUMBERED.findall(typed), 1))


def _says_nothing_else(text: str) -> bool:
    """Text that is rewritten must hold no suite or "except", which would be lost."""
    known = language.FILLING | language.OPENING | language.OF_RANKINGS
    return known.issuperset(re.findall(r"[^\W\d]+|=", text.casefold()))


def _from_ranks(typed: str) -> str | None:
    """Such as "of the top 10, the relevant ones are at ranks 1, 3 and 6"."""
    listed = _AT_RANKS.search(typed)
    if listed is None or "relevan" not in typed.casefold() or not _says_nothing_else(typed):
        return None
    rest = typed.replace(listed[0], " . ")
    depth, total = _DEPTH.search(rest), _ALL_RELEVANT.search(rest)
    ranks = {int(rank) for rank in re.findall(r"\d+", listed[1])}
    size = int(depth[1] or depth[2]) if depth else 0
    is_every_number_used = len(re.findall(r"\d+", rest)) == (2 if total else 1)
    if not (is_every_number_used and min(ranks) > 0 and max(ranks) <= size <= _DEEPEST):
        return None
    marks = " ".join("R" if rank in ranks else "N" for rank in range(1, size + 1))
    return f"{marks} total relevant {total[1] or total[2]}" if total else marks


def _from_a_table(typed: str) -> str | None:
    """Two rows under two headings, perhaps with totals. A row and a column name an outcome."""
    lines = [line for line in typed.splitlines() if re.search(r"\w", line)]
    for place in range(len(lines) - 2):
        header, *rows = lines[place : place + 3]
        width = 3 if re.search(r"(?i)(?:total|jumlah)\W*$", header) else 2
        shape = [(len(_SIDE.findall(line)), len(_CELL.findall(line))) for line in (header, *rows)]
        others = re.findall(r"[^\W\d]+", _SIDE.sub(" ", " ".join([header, *rows])).casefold())
        cells = {
            labels.outcome(f"{side} {column}".casefold()): count
            for row in rows
            for side in _SIDE.findall(row)
            for column, count in zip(_SIDE.findall(header), _CELL.findall(row), strict=False)
        }
        is_a_table = shape == [(2, 0), (1, width), (1, width)] and cells.keys() == {*labels.COUNTS}
        if is_a_table and _BESIDE_A_CELL.issuperset(others):
            counts = [f"{name}={n}" for name, n in cells.items() if n not in ("?", "unknown")]
            below = lines[place + 3 :]
            after = [line for line in below if not re.match(r"(?i)\W*(?:total|jumlah)\s", line)]
            return " ".join([*lines[:place], *counts, *after])
    return None
