"""When a payload may be acknowledged: once it is answered, or kept, or said not to be saved."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial

from bot.errors import handle_error
from bot.jobs.pools import ready
from bot.slack.blocks import Block
from bot.slack.directory import NoAnswer
from bot.slack.inbox import Ticket, seconds_until
from bot.slack.outbox import Outbox
from bot.slack.replies import Reply

_SECONDS_TO_WARN = 1


@dataclass(frozen=True)
class Pending:
    """Work that has begun."""

    outcome: Future[Reply]
    meanwhile: Callable[[bool], Reply]
    """What can be said without the database, given whether the command is kept."""

    @classmethod
    def of(cls, reply: Reply) -> "Pending":
        return cls(ready(reply), lambda _: reply)


class CannotPromise(Exception):
    """It is not kept, and nobody could be told. With no ack, Slack says so or sends it again."""


def _nothing(_: Reply) -> None:
    return None


@dataclass(frozen=True)
class Acks:
    outbox: Outbox

    def by_the_deadline(
        self, ticket: Ticket, pending: Pending, as_ack: Callable[[Reply], Block | None] = _nothing
    ) -> Block | None:
        """The body of the ack. `as_ack` gives a reply as one, if it can go that way.

        Most are answered within half of their time, and so need not be written down.
        """
        if not ticket.awaits_its_ack:
            self.answer_later(ticket, pending)
            return None
        if not wait([pending.outcome], seconds_until(ticket.halfway)).done:
            ticket.keep()
            wait([pending.outcome], seconds_until(ticket.deadline))
        was_done = pending.outcome.done()
        ack = as_ack(pending.outcome.result()) if was_done else None
        if ack:
            ticket.end()
            return ack
        self.answer_later(ticket, pending)
        ticket.ended.wait(seconds_until(ticket.halfway))
        is_safe = ticket.keep_by(ticket.deadline)
        if pending.outcome.done():
            if not is_safe:
                ticket.ended.wait(_SECONDS_TO_WARN)
            return None
        return self._meanwhile(pending.meanwhile(is_safe), is_safe, as_ack)

    def answer_later(self, ticket: Ticket, pending: Pending) -> None:
        ticket.is_being_answered = True
        pending.outcome.add_done_callback(partial(self._send, ticket))

    def _meanwhile(
        self, reply: Reply, is_safe: bool, as_ack: Callable[[Reply], Block | None]
    ) -> Block | None:
        ack = as_ack(reply)
        if ack is None:
            sent = self.outbox.send(reply)
            if not is_safe and not wait([sent], _SECONDS_TO_WARN).done:
                raise CannotPromise
        return ack

    def _send(self, ticket: Ticket, outcome: Future[Reply]) -> None:
        try:
            reply = outcome.result()
        except Exception as error:
            handle_error(error)
            ticket.end()
            return
        # Someone who waits on a command gets a button to try again. A message is tried for them.
        is_unattended = not ticket.awaits_its_ack
        if isinstance(reply.result, NoAnswer) and is_unattended and ticket.can_be_tried_again:
            assert ticket.job is not None
            ticket.end(retry_after=reply.result.seconds or 2 ** (ticket.job.attempt - 1))
        else:
            self.outbox.send(reply).add_done_callback(lambda _: ticket.end())
