"""Having Slack itself check messages and views, with `blocks.validate`, which posts nothing."""

from collections.abc import Iterator, Mapping

from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler

from bot.settings import Settings
from bot.slack.blocks import Block
from bot.slack.client import FAILURES, REFUSED_BLOCKS, error_code, explained, web_client

_REFUSALS = (*REFUSED_BLOCKS, "invalid_view")


def refused_by_slack(
    settings: Settings, messages: Mapping[str, Block], views: Mapping[str, Block]
) -> Iterator[str]:
    """The name of each that Slack refuses, with its reasons. Raises if Slack gives no verdict."""
    client = web_client(settings)
    client.retry_handlers.append(RateLimitErrorRetryHandler(max_retry_count=3))
    calls: dict[str, Block] = {name: {"blocks": each["blocks"]} for name, each in messages.items()}
    calls |= {name: {"view": view} for name, view in views.items()}
    for name, arguments in calls.items():
        try:
            client.blocks_validate(**arguments)
        except FAILURES as error:
            if not isinstance(error, SlackApiError) or error_code(error) not in _REFUSALS:
                raise explained(error, "SLACK_BOT_TOKEN") from None
            faults = error.response.get("errors", [])
            reasons = [f"{each.get('pointer')}: {each.get('message')}" for each in faults]
            yield f"{name} ({'; '.join([error_code(error), *reasons])})"
