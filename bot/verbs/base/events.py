"""What happened to a series, in words."""

from bot.analysis.events import Event
from bot.phrases import counted
from bot.translation import say


def what_happened(event: Event) -> str:
    if event.what == "judgments":
        return say("the judgments changed")
    if event.what == "recovered":
        return say("recovered")
    name = event.measure or say("it")
    if event.what == "improved":
        return say("{name} improved", name=name)
    if event.is_open:
        return say("{name} dropped, and that is not over", name=name)
    if event.ended_at is None:
        return say("{name} dropped", name=name)
    if event.was_accepted:
        return say("{name} dropped, and that was accepted", name=name)
    days = (event.ended_at.date() - event.at.date()).days
    time = counted(days, "day", "days") if days else say("under a day")
    return say("{name} dropped, for {time}", name=name, time=time)
