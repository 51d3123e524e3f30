"""The card of the weekly digest."""

from bot.cards import numbers
from bot.cards.card import Bold, Card, Part, Table, Typed
from bot.phrases import counted, listed
from bot.results.digest import Digest, Week


def digest_card(digest: Digest) -> Card:
    weeks = digest.suites
    down = [w.suite for w in weeks if w.newest and w.newest.drift and w.newest.drift.alarming]
    quiet = [
        week.suite.title + (f" ({week.days_quiet:,} days)" if week.newest else " (never used)")
        for week in weeks
        if week.days_quiet or not week.newest
    ]
    rows = [row for week in weeks for row in _rows(week)]
    body: list[Part] = (
        [Table(("Suite", "Measure", "Level", "In a week", "State"), rows)] if rows else []
    )
    if any(row[3].endswith("*") for row in rows):
        body.append(("* The judgments changed too, which moves scores by itself.",))
    if quiet:
        body.append((Bold("Gone quiet: "), listed(quiet, 20)))
    body += [("For the cause: ", Typed(f"why {suite.address}")) for suite in down[:5]]
    return Card(
        f"Weekly digest: {counted(len(weeks), 'suite')}, {len(down)} down, {len(quiet)} quiet", body
    )


def _rows(week: Week) -> list[tuple[str, ...]]:
    if (now := week.newest) is None:
        return []
    rows: list[tuple[str, ...]] = []
    for name in now.scores.deciding[:2]:
        value, change = now.scores.measures.get(name), ""
        if (
            (then := week.week_ago)
            and value is not None
            and (old := then.scores.measures.get(name)) is not None
        ):
            change = numbers.arrow(name, value - old)
            if then.judgments != now.judgments:
                change += "*"
        state = now.drift.state if now.drift else ""
        rows.append(
            (week.suite.title, numbers.title(name), numbers.shown(name, value), change, state)
        )
    return rows
