"""One of each kind of card and form, drawn from synthetic data in a throwaway database."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from pydantic import SecretStr

from bot.alerts.news import PausedWatch
from bot.alerts.posts import Post, channel_asker, prepare
from bot.cards.card import Card
from bot.cli.demo import synthetic_month
from bot.commands.parse import parse
from bot.commands.requests import ScoreAttached
from bot.errors import Question, Refusal
from bot.service import Service
from bot.settings import Settings
from bot.slack import forms
from bot.slack.blocks import Block
from bot.slack.home import home_card, home_view
from bot.slack.messages import compose, for_everyone
from bot.slack.origin import Origin
from bot.slack.sharing import where_to
from bot.slack.undelivered import ended_card, lost_card
from bot.slack.upload import upload_form
from bot.store.queue import Job, JobKind, take
from bot.translation import say, speaking
from bot.values.evaluation import Evaluation
from bot.values.people import Asker, Role
from bot.verbs.base import families
from bot.verbs.base.views import card_for
from bot.verbs.report.card import posted_card
from bot.verbs.report.work import report_for_a_channel
from bot.verbs.share import Shared
from bot.verbs.upload.result import Variants
from bot.verbs.watch.alert_card import announcement_card
from bot.verbs.watch.card import paused_card

_PERSON, _CHANNEL = "U0000000000", "C0000000000"
_ASKER = Asker(Role.MEMBER, _PERSON, _CHANNEL)

_COMMANDS = (
    "show 30",
    "queries 30",
    "history search",
    "trend search 2w",
    "compare search",
    "compare search last week this week",
    "status 30d",
    "why search",
    "how is search doing?",
    'inspect search query="red shoes"',
    "leaderboard search",
    "gate 30 min=recall:0.8",
    "status search",
    "suites",
    "configure search",
    "export search",
    "judgments search",
    "judgments search test_set=yes",
    "judge search",
    'grade search query="red shoes" document=sku-156 grade=1',
    "relabel search",
    "spam y_true=1,0,1,0 y_pred=1,1,0,0 y_score=0.9,0.6,0.4,0.1",
    "curve 31",
    'note 30 "a sample"',
    "token search",
    "tokens search",
    "watch search",
    "language",
    "help",
)
"""They follow the demo's thirty evaluations of the suite `search`."""
_MISTAKES = {"a refusal": "tp=many", "a question": "70 10 12 8"}


@dataclass(frozen=True)
class Samples:
    """Each under a name that tells a person which it is."""

    messages: dict[str, Block]
    views: dict[str, Block]


def draw_samples(settings: Settings) -> Samples:
    """As these settings would draw them, in their language and with or without charts."""
    origin = Origin(_PERSON, _CHANNEL, "sample", language=settings.language)
    with tempfile.TemporaryDirectory(prefix="evalbot-samples-") as folder:
        url = SecretStr(f"sqlite:///{Path(folder) / 'samples.db'}")
        throwaway = settings.model_copy(update={"database_url": url})
        with Service(throwaway) as service, speaking(settings.language):
            messages = {}
            for name, card in _cards(service):
                message = compose(service, card, origin)
                messages[name] = message.plain
                if message.rich:
                    messages[f"{name}, with Slack's table or chart"] = message.rich
            return Samples(messages, _views(service, origin))


def _answer(service: Service, command: str) -> object:
    return service.answer(parse(command).request, _ASKER)


def _cards(service: Service) -> Iterator[tuple[str, Card]]:
    first, *later = synthetic_month(service.settings.now().date())
    evaluations = [service.answer(first, _ASKER)]
    _answer(service, f"watch search mention=@{_PERSON}")
    evaluations += [service.answer(each, _ASKER) for each in later]

    channel = service.context(channel_asker(_CHANNEL))
    job = cast(Job, take(service.database, [JobKind.ANNOUNCE], lease=1))
    yield "an alert", announcement_card(cast(Post, prepare(channel, job.payload)).announcement)
    yield "a report", posted_card(report_for_a_channel(channel, "weekly"))
    yield "a paused watch", paused_card(PausedWatch(1, _PERSON, _CHANNEL, "search"))
    yield "a lost post", lost_card(JobKind.ANNOUNCE, _CHANNEL, "It is too long.", ["search"])
    yield "an ended watch", ended_card(_CHANNEL, "is_archived", ["search"])
    families.load(ScoreAttached.family, families.VIEWS)
    yield "several runs", card_for(Variants(tuple(cast(list[Evaluation], evaluations[-2:]))))

    shared = cast(Shared, _answer(service, "share history search"))
    yield "a shared card", for_everyone(card_for(shared.result, standalone=True), _PERSON)
    yield "the choice of a channel", where_to(shared, say("Which channel should this go to?"))

    for command in _COMMANDS:
        yield command, card_for(_answer(service, command), details=True)
    for name, command in _MISTAKES.items():
        try:
            _answer(service, command)
        except (Question, Refusal) as problem:
            yield name, card_for(problem)


def _views(service: Service, origin: Origin) -> dict[str, Block]:
    suites = home_card(card_for(_answer(service, "suites")))
    home = compose(service, suites, replace(origin, on_home=True))
    return {
        "the Home tab": home_view(home.plain, origin.channel),
        "the form to paste into": forms.paste_form(origin),
        "the form for counts": forms.counts_form(origin),
        "the form for a word problem": forms.numbers_form(origin, say("18 shown, 8 right")),
        "the form for a note": forms.note_form(origin, 1),
        "the form for a query": forms.query_form(origin, "search"),
        "the upload form": upload_form(origin, "search"),
    }
