"""How an evaluation stands against its series, in a sentence."""

from bot.cards import numbers
from bot.cards.card import Bold, Line
from bot.metrics.drift import FEWEST_NIGHTS, Standing, State


def standing_line(standing: Standing) -> Line:
    return Bold(f"{standing.state.capitalize()}: "), _reason(standing)


def _reason(standing: Standing) -> str:
    if standing.state is State.LEARNING:
        return f"telling a drop from noise takes {FEWEST_NIGHTS} earlier evaluations."
    if standing.state is State.BROKEN:
        return f"far more queries than usual have had no results, since #{standing.onset}."
    if episode := standing.episode:
        name, side = episode.measure, "below" if episode.change < 0 else "above"
        mending = " It is back this time; once more is a recovery." if episode.nights_back else ""
        return (
            f"since #{episode.onset}, {name} has been {numbers.size(name, episode.change)} {side} "
            f"its usual {numbers.shown(name, episode.usual)}.{mending}"
        )
    if standing.recovered_from:
        return f"it has recovered from the drop that began with #{standing.recovered_from}."
    if standing.new_level_from:
        return "this was accepted as the new usual level."
    return "no change stands out from this series' usual noise."
