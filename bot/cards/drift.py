"""How an evaluation stands against its series, in a sentence."""

from bot.cards import numbers
from bot.cards.card import Bold, Line
from bot.metrics.departure import OWN_HISTORY
from bot.metrics.drift import DriftStatus, State


def drift_line(status: DriftStatus) -> Line:
    if fall := status.unconfirmed:
        size = numbers.size(fall.measure, fall.change)
        return (
            Bold("Not known yet: "),
            f"{fall.measure} is {size} low, as once before by a fluke. The next evaluation "
            f"will tell.",
        )
    return Bold(f"{status.state.capitalize()}: "), _reason(status)


def _reason(status: DriftStatus) -> str:
    if status.state is State.LEARNING:
        return f"seeing a small drop takes {OWN_HISTORY} earlier evaluations."
    if status.state is State.BROKEN:
        return f"far more queries than usual have had no results, since #{status.onset}."
    if episode := status.episode:
        name, side = episode.measure, "below" if episode.change < 0 else "above"
        if episode.gradual:
            return (
                f"{name} has been sliding since about #{episode.onset}, from its usual "
                f"{numbers.shown(name, episode.usual)}."
            )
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
