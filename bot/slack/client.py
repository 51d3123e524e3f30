"""The connection to Slack's Web API, and the addresses that may be spoken to."""

import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from http.client import HTTPException
from urllib.error import URLError
from urllib.parse import urlsplit

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError

from bot.errors import Refusal, Unavailable
from bot.network import ignore_socks_proxies, proxy_for, tls
from bot.settings import Settings, revealed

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

_BAD_POST = (
    "msg_too_long",
    "no_text",
    "invalid_arguments",
    "invalid_attachments",
    "too_many_attachments",
    "message_not_found",
    "cant_update_message",
    "edit_window_closed",
    "file_uploads_disabled",
)


_BAD_PERSON = (
    "user_not_found",
    "user_not_in_channel",
    "user_disabled",
    "user_not_visible",
    "cannot_dm_bot",
    "messages_tab_disabled",
)


_WOULD_COME_AGAIN = (*REFUSED_BLOCKS, *CHANNEL_GONE, *_BAD_POST, *_BAD_PERSON)
"""The fault is in the post or its address, and trying again would only hold up the channel's later
posts. Any other error may pass, or be mended by an operator."""

_BAD_TOKEN = {
    "invalid_auth": "it is not a token that Slack knows",
    "not_authed": "it is empty",
    "token_revoked": "it was revoked",
    "token_expired": "it has expired, and evalbot does not rotate tokens",
    "account_inactive": "the app was removed from the workspace",
    "not_allowed_token_type": "it is the wrong kind of token",
    "missing_scope": "it lacks a scope",
}
_WHERE_TO_GET = {
    "SLACK_BOT_TOKEN": "It takes the Bot User OAuth Token (xoxb-…), from OAuth & Permissions.",
    "SLACK_APP_TOKEN": "It takes an app-level token (xapp-…) with connections:write, from Basic "
    "Information, and Socket Mode must be on.",
}
_SLACKS_DOMAINS = ("slack.com", "slack-files.com", "slack-gov.com")


@dataclass(frozen=True)
class Workspace:
    team: str
    enterprise: str | None
    scopes: frozenset[str]
    bot_user: str | None
    bot: str | None


def web_client(settings: Settings) -> WebClient:
    ignore_socks_proxies()
    base_url = settings.slack_api_url.rstrip("/") + "/"
    # The SDK's own retry sends a post again after a broken connection, which may post it twice.
    client = WebClient(
        revealed(settings.slack_bot_token),
        base_url,
        timeout=10,
        ssl=tls(),
        retry_handlers=[],
    )
    client.proxy = proxy_for(base_url)  # Given None, the constructor would apply its own rule.
    return client


def error_code(error: Exception) -> str:
    if not isinstance(error, SlackApiError):
        return type(error).__name__
    data = getattr(error.response, "data", None)
    return str(data.get("error", "no answer")) if isinstance(data, dict) else "no answer"


class HookFailed(SlackClientError):
    """A `response_url` answered 429 or 5xx."""

    def __init__(self, status: int, seconds: float) -> None:
        super().__init__(status)
        self.status = status
        self.seconds = seconds


class Unreachable(Unavailable):
    """Slack gave no useful answer. It may have asked for a wait of so many `seconds`."""

    def __init__(self, reason: object, seconds: float = 0) -> None:
        super().__init__(
            f"Slack could not be reached ({reason}). Check the network, HTTPS_PROXY and "
            "SLACK_API_URL."
        )
        self.seconds = seconds


def may_pass(error: Exception) -> bool:
    return error_code(error) not in _WOULD_COME_AGAIN


def status_of(error: Exception) -> int | None:
    if isinstance(error, HookFailed):
        return error.status
    return (
        getattr(error.response, "status_code", None) if isinstance(error, SlackApiError) else None
    )


def seconds_asked(error: Exception) -> float:
    if isinstance(error, SlackApiError):
        return retry_after(getattr(error.response, "headers", {}))
    return error.seconds if isinstance(error, HookFailed | Unreachable) else 0


def retry_after(headers: Mapping[str, object]) -> float:
    """How many seconds Slack asked us to wait, or 0."""
    value = str(next((v for name, v in headers.items() if name.lower() == "retry-after"), ""))
    return float(value) if value.isdecimal() else 0


def explained(error: Exception, variable: str) -> Refusal | Unavailable:
    """Why a call that used the token in `variable` failed, for whoever runs the bot."""
    if (code := error_code(error)) in _BAD_TOKEN:
        return Refusal(
            f"Slack refused {variable} ({code}): {_BAD_TOKEN[code]}. {_WHERE_TO_GET[variable]}"
        )
    cause = error.reason if isinstance(error, URLError) else error
    if isinstance(cause, ssl.SSLCertVerificationError):
        return Unavailable(
            f"Slack's TLS certificate could not be verified ({cause.verify_message}). If your "
            "company signs it, the environment's SSL_CERT_FILE must name a file with the company's "
            "root certificate."
        )
    # The words of any other error may quote the socket's ticket or the proxy's password.
    return Unreachable(cause if isinstance(cause, OSError) else code, seconds_asked(error))


def check_token_kinds(settings: Settings) -> None:
    bot, app = revealed(settings.slack_bot_token), revealed(settings.slack_app_token)
    wrong = {
        "SLACK_BOT_TOKEN": bot.startswith(("xapp-", "xoxp-")),
        "SLACK_APP_TOKEN": app.startswith("xox"),
    }
    if all(wrong.values()):
        raise Refusal(
            "SLACK_BOT_TOKEN and SLACK_APP_TOKEN are swapped. The first is xoxb-…, and the "
            "second xapp-…."
        )
    for variable in (name for name in wrong if wrong[name]):
        raise Refusal(f"{variable} holds the wrong kind of token. {_WHERE_TO_GET[variable]}")


def identify(client: WebClient) -> Workspace:
    try:
        answer = client.auth_test()
    except FAILURES as error:
        raise explained(error, "SLACK_BOT_TOKEN") from None
    if not answer.get("team_id"):
        raise Refusal(f"SLACK_BOT_TOKEN is of no workspace. {_WHERE_TO_GET['SLACK_BOT_TOKEN']}")
    headers = {name.lower(): value for name, value in answer.headers.items()}
    scopes = frozenset(scope.strip() for scope in headers.get("x-oauth-scopes", "").split(","))
    return Workspace(
        answer["team_id"],
        answer.get("enterprise_id"),
        scopes,
        answer.get("user_id"),
        answer.get("bot_id"),
    )


def is_slacks(url: str, settings: Settings) -> bool:
    """Whether an address that came in a payload is Slack's own, or the configured API's origin."""
    given, api = urlsplit(url), urlsplit(settings.slack_api_url)
    if (given.scheme, given.netloc) == (api.scheme, api.netloc):
        return True
    host = "." + given.netloc
    return given.scheme == "https" and host.endswith(tuple(f".{d}" for d in _SLACKS_DOMAINS))
