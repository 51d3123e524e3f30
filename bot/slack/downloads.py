"""Fetching a file that someone sent. The token goes to Slack and nowhere else."""

from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import httpx

from bot.commands.inputs import File
from bot.errors import Refusal, TooLarge
from bot.jobs.worker import Later
from bot.network import tls
from bot.phrases import clipped
from bot.settings import Settings
from bot.slack.client import is_slacks, retry_after

_MOST_REDIRECTS = 5


def check_size(name: str, size: int, settings: Settings) -> None:
    if size > settings.max_file_bytes:
        raise TooLarge(f"{name} is over the limit of {settings.max_file_bytes:,} bytes.")


def download(url: str, name: str, target: Path, settings: Settings) -> None:
    token = settings.slack_bot_token.get_secret_value() if settings.slack_bot_token else ""
    headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "identity"}
    try:
        for _ in range(_MOST_REDIRECTS):
            if not is_slacks(url, settings):
                raise Refusal(f"{name} is not kept by Slack. Upload the file itself, not a link.")
            with httpx.stream("GET", url, headers=headers, timeout=30, verify=tls()) as response:
                if not response.has_redirect_location:
                    return _save(response, name, target, settings)
                url = urljoin(url, response.headers["Location"])
    except httpx.HTTPError:
        raise Later(f"{name} could not be fetched from Slack.") from None
    raise Refusal(f"Slack kept redirecting the download of {name}.")


def _save(response: httpx.Response, name: str, target: Path, settings: Settings) -> None:
    if response.status_code == 429 or response.is_server_error:
        raise Later(f"{name} could not be fetched from Slack.", retry_after(response.headers))
    # To a token that may not read the file, Slack answers 200 with its sign-in page.
    if not response.is_success or "text/html" in response.headers.get("Content-Type", ""):
        raise Refusal(
            f"Slack did not hand over {name}. Was it deleted, or does the app lack files:read?"
        )
    with target.open("wb") as file:
        for chunk in response.iter_raw():
            check_size(name, file.tell() + len(chunk), settings)
            file.write(chunk)


def file_of(shared: dict[str, Any], settings: Settings) -> File:
    """A file as a payload describes it."""
    name = clipped(shared.get("name") or "the file", 200)
    check_size(name, shared.get("size") or 0, settings)
    return File(shared.get("url_private_download") or shared.get("url_private") or "", name)
