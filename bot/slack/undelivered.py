"""The cards that tell a watch's author of what its channel will not hear."""

from bot.cards.card import Card, Channel, Line, Mark, Typed
from bot.phrases import listed
from bot.slack.invitation import INVITE
from bot.store.queue import JobKind
from bot.translation import phrase, retold, say

_WHAT_WAS_LOST = {
    JobKind.ANNOUNCE: phrase("news"),
    JobKind.NOTICE: phrase("a notice"),
    JobKind.DIGEST: phrase("the weekly digest"),
}


def lost_card(kind: JobKind, channel: str, why: str, suites: list[str]) -> Card:
    return Card(
        say(
            "I could not post {what} about {suites}, and have stopped trying",
            what=_WHAT_WAS_LOST[kind],
            suites=listed(suites),
        ),
        [
            (retold(why), " ", say("Your watch goes on.")),
            (say("To see how things stand, type this there: "), Typed(f"status {suites[0]}")),
            _where(channel),
        ],
        mark=Mark.BROKEN,
    )


def ended_card(channel: str, code: str, suites: list[str]) -> Card:
    advice = say("{invite} Then watch again, there or in another channel: ", invite=INVITE)
    return Card(
        say(
            "I can no longer post in a channel ({code}), so it has stopped watching {suites}",
            code=code,
            suites=listed(suites),
        ),
        [(advice, Typed(f"watch {suites[0]}")), _where(channel)],
        mark=Mark.BROKEN,
    )


def _where(channel: str) -> Line:
    return say("The channel: "), Channel(channel)
