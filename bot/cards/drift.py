"""How an evaluation stands against its series, in a sentence."""

from bot.cards import numbers
from bot.cards.card import Bold, Line
from bot.metrics.drift import FEWEST_EARLIER, DriftStatus, State


def drift_line(status: DriftStatus) -> Line:
    return Bold(f"{status.state.capitalize()}: "), _reason(status)


def _reason(status: DriftStatus) -> str:
    if status.state is State.LEARNING:
        return f"telling a drop from noise takes {FEWEST_EARLIER} earlier evaluations."
    if status.state is State.BROKEN:
        return f"far more queries than usual have had no results, since #{status.onset}."
    if episode := status.episode:
        name, side = episode.measure, "below" if episode.change < 0 else "above"
        mending = " It is back this time; once more is a recovery." if episode.nights_back else ""
        return (
            f"since #{episode.onset}, {name} has been {numbers.size(name, episode.change)} {side} "
            f"its usual {numbers.shown(name, episode.usual)}.{mending}"
        )
    if status.recovered_from:
        return f"it has recovered from the drop that began with #{status.recovered_from}."
    if status.new_level_from:
        return "this was accepted as the new usual level."
    return "no change stands out from this series' usual noise."
