"""`language`: choosing the language of one's answers."""

from dataclasses import dataclass
from typing import Literal

from bot.cards.card import Card, button
from bot.commands.requests import Language
from bot.store.context import Context
from bot.store.journal import note_action
from bot.store.languages import save_language
from bot.translation import ENGLISH, LANGUAGES, name_of_language, say, speaking, spoken_language
from bot.verbs.base.actions import IN_SLACK, action
from bot.verbs.base.notice import NoticeJson
from bot.verbs.base.views import card_of, json_of


@dataclass(frozen=True)
class Chosen:
    language: str | None
    """None if they only asked."""


@action(Language, IN_SLACK)
def choose_language(request: Language, context: Context) -> Chosen:
    """A terminal keeps its choice in a file, so that help needs no database."""
    if request.choice:
        with context.writing() as session:
            save_language(session, context.asker.name, request.choice)
            note_action(session, say("chose the language {language}", language=request.choice))
    return Chosen(request.choice)


@card_of.register
def language_card(chosen: Chosen) -> Card:
    language = chosen.language or spoken_language()
    others = [each for each in LANGUAGES if each != language]
    buttons = [
        button(name_of_language(each), Language(each), replaces=True, in_terminal=True)
        for each in others
    ]
    with speaking(language):
        limits = say(
            "The translation is a language model's. Commands and JSON stay as they are. Alerts "
            "are for a whole channel, so they are in the language that the operator chose."
        )
        headline = say("I answer you in {language}.", language=name_of_language(language))
    return Card(headline, [] if language == ENGLISH else [(limits,)], buttons=buttons)


class LanguageJson(NoticeJson):
    kind: Literal["language"]
    language: str | None


@json_of.register
def language_json(chosen: Chosen) -> LanguageJson:
    message = f"The language is {chosen.language}." if chosen.language else "Nothing was changed."
    return LanguageJson(kind="language", message=message, language=chosen.language)
