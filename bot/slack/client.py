"""The connection to Slack's Web API, and the addresses that may be spoken to."""

import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from urllib.parse import urlsplit

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError

from bot.errors import Refusal, Unavailable
from bot.settings import Settings

FAILURES = (SlackClientError, OSError, HTTPException)
"""Everything that a call to Slack can raise without it being a bug."""

REFUSED_BLOCKS = ("invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long")
CHANNEL_GONE = (
    "channel_not_found",
    "is_archived",
    "not_in_channel",
    "restricted_action",
    "restricted_action_read_only_channel",
    "restricted_action_thread_only_channel",
)

_SLACKS_DOMAINS = ("slack.com", "slack-files.com", "slack-gov.com")


@dataclass(frozen=True)
class Workspace:
    team: str
    enterprise: str | None
    scopes: frozenset[str]


@cache
def tls() -> ssl.SSLContext:
    """One for all calls: loading the certificates costs more than answering a command."""
    return ssl.create_default_context()


def web_client(settings: Settings, timeout: int = 10) -> WebClient:
    token = settings.slack_bot_token
    base_url = settings.slack_api_url.rstrip("/") + "/"
    # The SDK's own retry sends a post again after a broken connection, which may post it twice.
    return WebClient(
        token.get_secret_value() if token else None, base_url, timeout, ssl=tls(), retry_handlers=[]
    )


def error_code(error: Exception) -> str:
    if not isinstance(error, SlackApiError):
        return type(error).__name__
    data = getattr(error.response, "data", None)
    return str(data.get("error", "no answer")) if isinstance(data, dict) else "no answer"


def retry_after(headers: Mapping[str, object]) -> float:
    """How many seconds Slack asked us to wait, or 0."""
    value = str(next((v for name, v in headers.items() if name.lower() == "retry-after"), ""))
    return float(value) if value.isdecimal() else 0


def identify(client: WebClient) -> Workspace:
    try:
        answer = client.auth_test()
    except FAILURES as error:
        if (code := error_code(error)) in (
            "invalid_auth",
            "token_revoked",
            "account_inactive",
            "not_authed",
        ):
            raise Refusal(
                f"Slack refused SLACK_BOT_TOKEN ({code}). Copy the Bot User OAuth Token again, "
                "from the app's OAuth & Permissions page."
            ) from None
        raise Unavailable(
            f"Slack could not be reached ({code}). Check SLACK_API_URL and the network."
        ) from None
    headers = {name.lower(): value for name, value in answer.headers.items()}
    scopes = frozenset(scope.strip() for scope in headers.get("x-oauth-scopes", "").split(","))
    return Workspace(answer["team_id"], answer.get("enterprise_id"), scopes)


def is_slacks(url: str, settings: Settings) -> bool:
    """Whether an address that came in a payload is Slack's own, or the configured API's origin."""
    given, api = urlsplit(url), urlsplit(settings.slack_api_url)
    if (given.scheme, given.netloc) == (api.scheme, api.netloc):
        return True
    host = "." + given.netloc
    return given.scheme == "https" and host.endswith(tuple(f".{d}" for d in _SLACKS_DOMAINS))
