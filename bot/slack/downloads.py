"""Fetching a file that someone sent. The token goes to Slack and nowhere else."""

import ssl
import string
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.error import URLError
from urllib.parse import quote, urljoin
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler

from bot.commands.inputs import File
from bot.errors import Refusal, TooLarge
from bot.jobs.worker import Later
from bot.network import proxy_for, tls
from bot.phrases import clipped
from bot.settings import Settings, revealed
from bot.slack.client import is_slacks, retry_after
from bot.slack.invitation import INVITE
from bot.translation import say

_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_CHUNK_BYTES = 2**16
_PASTED = "pasted:"


def check_size(name: str, size: int, settings: Settings) -> None:
    if size > settings.max_file_bytes:
        raise TooLarge(
            say(
                "{name} is over the limit of {max_file_bytes:,} bytes.",
                name=name,
                max_file_bytes=settings.max_file_bytes,
            )
        )


def out_of_reach(name: str) -> Refusal:
    return Refusal(
        say(
            "Slack did not hand over {name}. I can read files only in channels that I am in. "
            "{invite} Or send me the file in a DM. If I am there already, it was deleted, or the "
            "app lacks files:read.",
            name=name,
            invite=INVITE,
        )
    )


def download(url: str, name: str, target: Path, settings: Settings) -> None:
    if url.startswith(_PASTED):
        target.write_bytes(url.removeprefix(_PASTED).encode())
        return None
    try:
        for _ in range(_MOST_REDIRECTS):
            if not is_slacks(url, settings):
                raise Refusal(
                    say(
                        "{name} is not kept by Slack. Upload the file itself, not a link.",
                        name=name,
                    )
                )
            with _get(url, settings) as response:
                if response.status not in _REDIRECTS:
                    return _save(response, name, target, settings)
                url = urljoin(url, response.headers.get("Location", ""))
    except (URLError, HTTPException, ConnectionError, TimeoutError, ssl.SSLError):
        raise Later(say("{name} could not be fetched from Slack.", name=name)) from None
    raise Refusal(say("Slack kept redirecting the download of {name}.", name=name))


def _get(url: str, settings: Settings) -> HTTPResponse:
    """It follows no redirect, and raises for no status."""
    opener = OpenerDirector()
    proxy = proxy_for(url)
    proxies = {"http": proxy, "https": proxy} if proxy else {}
    for handler in (ProxyHandler(proxies), HTTPHandler(), HTTPSHandler(context=tls())):
        opener.add_handler(handler)
    opener.addheaders = [
        ("Authorization", f"Bearer {revealed(settings.slack_bot_token)}"),
        ("User-Agent", "evalbot"),
    ]
    response: HTTPResponse = opener.open(quote(url, safe=string.punctuation), timeout=30)
    return response


def _save(response: HTTPResponse, name: str, target: Path, settings: Settings) -> None:
    if response.status == 429 or response.status >= 500:
        raise Later(
            say("{name} could not be fetched from Slack.", name=name),
            retry_after(dict(response.headers)),
        )
    # To a token that may not read the file, Slack answers 200 with its sign-in page.
    if response.status != 200 or response.headers.get_content_type() == "text/html":
        raise out_of_reach(name)
    with target.open("wb") as file:
        while chunk := response.read(_CHUNK_BYTES):
            check_size(name, file.tell() + len(chunk), settings)
            file.write(chunk)
    if response.length:  # Reading in chunks ends quietly if the connection breaks.
        raise Later(say("Only part of {name} came from Slack.", name=name))


def file_of(shared: dict[str, Any], settings: Settings) -> File:
    """A file as a payload describes it."""
    name = clipped(shared.get("name") or say("the file"), 200)
    check_size(name, shared.get("size") or 0, settings)
    address = shared.get("url_private_download") or shared.get("url_private")
    if not address:
        raise out_of_reach(name)
    return File(address, name)


def pasted_file(cells: str) -> File:
    """Slack keeps no file of them, so its address is its content."""
    return File(_PASTED + cells, "pasted.tsv")
