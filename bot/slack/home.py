"""The Home tab."""

import logging
from dataclasses import replace

from slack_sdk import WebClient

from bot.actions.service import Service
from bot.cards.problems import problem_card
from bot.cards.table import card_for
from bot.commands.requests import Help, Suites
from bot.errors import handle_error
from bot.results.suites import Role
from bot.slack.client import FAILURES, error_code
from bot.slack.directory import Directory, Outsider
from bot.slack.messages import compose

log = logging.getLogger(__name__)


def publish_home(service: Service, directory: Directory, client: WebClient, user: str) -> None:
    cards = [card_for(Help())]
    try:
        if (asker := directory.asker(user, "")).role is Role.MEMBER:
            cards.append(card_for(service.answer(Suites(), asker)))
    except Outsider:
        return
    except Exception as error:
        cards.append(problem_card(handle_error(error)))
    messages = [compose(service, replace(card, buttons=()), user, "") for card in cards]
    for form in (0, -1):
        blocks = [block for message in messages for block in message.forms[form]["blocks"]]
        try:
            client.views_publish(user_id=user, view={"type": "home", "blocks": blocks})
        except FAILURES as error:
            log.info("The Home tab was not published: %s", error_code(error))
        else:
            return
