"""The grammar of counts: labels and numbers in any order that has one meaning."""

import re
from dataclasses import dataclass

from bot.commands import labels
from bot.commands.numbers import EXAMPLE, GROUPED, read_count
from bot.commands.readings import Readings
from bot.commands.repeats import once_each
from bot.commands.text import Text, check_nesting
from bot.commands.typos import Typo, close_to
from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.phrases import counted, quoted
from bot.translation import say, together

_LABELS = labels.COUNTS | labels.LISTS | labels.TOTAL
_NAMES = labels.index(labels.DATA)
_LABEL = rf"(?:{labels.pattern(_LABELS)})(?![a-z])"
_TOKEN = re.compile(
    r"(?P<gap>(?:[][\s(){},;:=/|*_~\"'“”‘’•·&>]+|[.-](?!\.?\d))++)"
    rf"|(?P<label>{_LABEL})(?: ?\((?:tp|fp|fn|tn)\))?"
    rf"|(?P<sklearn>{'|'.join(labels.SKLEARN)})"
    r"|(?P<title>(?:confusion[ _])?matrix\b)"
    r"|(?P<unknown>null|none|unknown|n/a)\b"
    r"|(?P<noise>(?:np\.|numpy\.|torch\.)?(?:u?int\d\d|float\d\d|array|tensor|dict|counter)(?=\()"
    r"|(?:dtype|device|name)(?:=|: )[\w.':]+|and\b|dan\b)"
    rf"|(?P<number>(?:(?<![\d-])-)?\.?\d(?:[,.'’_]?\d)*+(?:\.?e[+-]?\d+)?(?:(?!{_LABEL})[^\W_]+|%)?)"
    r"|(?P<word>[^\W\d_]\w*+(?:\.\w+)*+|[^.-])"
)
_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2(?:19|20)\d\d")
_MOST_TOKENS = 24
_SKLEARN_ORDER, _TP_FIRST = ("tn", "fp", "fn", "tp"), ("tp", "fp", "fn", "tn")


@dataclass(frozen=True)
class _Tokens:
    shape: str
    """A letter for each token, in order: L for a label and N for a number."""
    labels: list[str]
    numbers: list[str | None]
    sklearn: bool


def starts_counts(folded: str) -> bool:
    """Whether text opens with a label or a number, so that its first word is no suite's name."""
    word = folded.split(maxsplit=1)[0]
    tokens = list(_TOKEN.finditer(folded[: len(word) + 20]))
    within = [token for token in tokens if token.start() < len(word)]
    if any(token.lastgroup in ("word", "noise", "unknown") for token in within):
        return False
    return not any(re.search(r"[a-df-z]", token["number"] or "") for token in within)


def read_counts(text: Text) -> Counts:
    check_nesting(text.folded)
    if _DATE.fullmatch(text.folded.strip()):
        raise Refusal(
            say("{typed} looks like a date, not counts.", typed=quoted(text.typed.strip())), EXAMPLE
        )
    grouped = _tokenize(text, commas_group=True)
    tokens = grouped if _fits(grouped) else _tokenize(text, commas_group=False)
    if not _fits(tokens):
        raise _misfit(grouped)
    sizes = {"": _values(tokens, dot_groups=True)}
    dotted = [number for number in tokens.numbers if number and re.fullmatch(r".+\.\d{3}", number)]
    if dotted and all(re.fullmatch(r"\d+\.000", number) for number in dotted):
        whole = dotted[0].removesuffix(".000")
        sizes = {
            say("{typed} is {number}", typed=dotted[0], number=whole): _values(
                tokens, dot_groups=False
            )
        } | {say("{typed} is {number},000", typed=dotted[0], number=whole): sizes[""]}
    readings = {
        counts_from(dict(zip(order, values, strict=True))): together(
            filter(None, (layout, size)), "; "
        )
        for layout, order in _orders(tokens).items()
        for size, values in sizes.items()
    }
    if len(readings) == 1:
        return next(iter(readings))
    message = (
        say("Four numbers without labels can be read in more than one order. Which is yours?")
        if len(_orders(tokens)) > 1
        else say(
            "Is {dotted} a whole number printed with decimals, or thousands?", dotted=dotted[0]
        )
    )
    raise Readings(message, [(description, counts) for counts, description in readings.items()])


def _tokenize(text: Text, commas_group: bool) -> _Tokens:
    """`commas_group` says whether 100,200 is one number or two."""
    shape, names, sklearn = "", [], False
    numbers: list[str | None] = []
    for seen, token in enumerate(_TOKEN.finditer(text.folded)):
        if seen > 4 * _MOST_TOKENS:
            raise Refusal(
                say("That is too much to be counts. For IDs, use retrieved= and relevant=."),
                EXAMPLE,
            )
        if token["word"]:
            raise _stray(text, token)
        sklearn |= bool(token["sklearn"])
        if token["label"]:
            shape += "L"
            names.append(_NAMES[labels.key(token["label"])])
        elif token["number"] or token["unknown"]:
            number = text.typed[token.start() : token.end()]
            parts: list[str | None] = [number if token["number"] else None]
            can_group = GROUPED.fullmatch(token[0]) if names else _commas_can_group(text.folded)
            if "," in token[0] and not (commas_group and can_group):
                parts = [*token[0].split(",", _MOST_TOKENS)]
            shape += "N" * len(parts)
            numbers += parts
    if (
        names
        and shape == "L" * len(names) + "N" * (len(names) + 1)
        and re.search(r"\n0  ", text.folded)
    ):
        shape, numbers = shape[:-1], numbers[1:]  # a DataFrame's one row starts with its index
    return _Tokens(shape, names, numbers, sklearn)


def _commas_can_group(folded: str) -> bool:
    """They can't in a matrix, nor once any comma is seen to stand between two numbers."""
    runs = (run.rstrip(".,") for run in re.findall(r"\d[\d.,]*", folded[:2000]))
    return "[" not in folded and all(GROUPED.fullmatch(run) for run in runs if "," in run)


def _stray(text: Text, token: re.Match[str]) -> Exception:
    word = re.sub(r"\d+$", "", token["word"])
    close = dict.fromkeys(_NAMES[key] for key in close_to(labels.key(word), _NAMES))
    meant = [name for name in close if not re.search(rf"(?<![a-z]){name}(?![a-z])", text.folded)]
    if meant and len(word) > 1:
        return Typo(token.start(), token.start() + len(word), meant)
    return Refusal(
        say(
            "{word} is not a label or a number.",
            word=quoted(text.typed[token.start() : token.end()]),
        ),
        EXAMPLE,
    )


def _fits(tokens: _Tokens) -> bool:
    n = len(tokens.labels)
    if n == 0:
        return len(tokens.numbers) == 4 or (len(tokens.numbers) == 3 and not tokens.sklearn)
    return tokens.shape in ("LN" * n, "NL" * n, "L" * n + "N" * n)


def _misfit(tokens: _Tokens) -> Refusal:
    numbers = counted(len(tokens.numbers), "number", "numbers")
    if not tokens.labels:
        return Refusal(
            say(
                "I found {numbers} and no labels. Three numbers are read as TP, FP and FN. For "
                "more than two classes, paste the confusion matrix row by row.",
                numbers=numbers,
            ),
            EXAMPLE,
        )
    if tokens.shape.startswith("L"):
        for name, values in zip(tokens.labels, tokens.shape.split("L")[1:], strict=True):
            if len(values) != 1:
                found = counted(len(values), "number", "numbers")
                return Refusal(
                    say("{name} has {found}, and needs one whole number.", name=name, found=found),
                    EXAMPLE,
                )
    return Refusal(
        say(
            "I can't pair {numbers} with {labels}.",
            numbers=numbers,
            labels=", ".join(tokens.labels),
        ),
        EXAMPLE,
    )


def _values(tokens: _Tokens, dot_groups: bool) -> list[int | None]:
    return [None if number is None else read_count(number, dot_groups) for number in tokens.numbers]


def _orders(tokens: _Tokens) -> dict[str, tuple[str, ...]]:
    if tokens.labels:
        return {"": tuple(once_each(((name, None) for name in tokens.labels), EXAMPLE))}
    if tokens.sklearn:
        return {"": _SKLEARN_ORDER}
    if len(tokens.numbers) == 3:
        return {"": _TP_FIRST[:3]}
    return {
        "TN FP FN TP (scikit-learn)": _SKLEARN_ORDER,
        "TP FP FN TN": _TP_FIRST,
        "TP FN FP TN": ("tp", "fn", "fp", "tn"),
    }


def counts_from(given: dict[str, int | None]) -> Counts:
    """From the numbers that were given for counts, sizes and the total."""
    if (tp := given.get("tp")) is None:
        raise Refusal(say("tp is missing, and both precision and recall need it."), EXAMPLE)
    cells = {"fp": given.get("fp"), "fn": given.get("fn")}
    for cell, size_name in labels.SIZES.items():
        if (size := given.get(size_name)) is not None:
            if size < tp or cells[cell] not in (None, size - tp):
                raise Refusal(
                    say(
                        "{size_name}={size} doesn't fit the other counts: it is tp + {cell}.",
                        size_name=size_name,
                        size=size,
                        cell=cell,
                    ),
                    "hits=8 retrieved=18 relevant=20",
                )
            cells[cell] = size - tp
    return checked(Counts(tp, cells["fp"], cells["fn"], given.get("tn")), given.get("total"))


def checked(counts: Counts, total: int | None = None) -> Counts:
    """Counts that can be evaluated, with the one that is missing taken from `total`."""
    cells = {"fp": counts.fp, "fn": counts.fn, "tn": counts.tn}
    if total is not None:
        missing = [name for name, count in cells.items() if count is None]
        known = counts.tp + sum(count or 0 for count in cells.values())
        if known > total or (not missing and known != total):
            raise Refusal(
                say(
                    "The counts add up to {known:,}, but total is {total:,}.",
                    known=known,
                    total=total,
                ),
                f"{EXAMPLE} total=100",
            )
        if len(missing) == 1:
            cells[missing[0]] = total - known
    if cells["fp"] is None and cells["fn"] is None:
        raise Refusal(say("Precision needs fp, and recall needs fn. Give at least one."), EXAMPLE)
    if not (counts.tp or any(cells.values())):
        raise Refusal(say("Every count is 0, so there is nothing to evaluate."), EXAMPLE)
    return Counts(counts.tp, **cells)
