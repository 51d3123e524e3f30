"""Opening one Socket Mode connection, or saying why it can't be opened.

It uses websockets' asyncio client. The threaded one reads in one thread while it writes in
another, and so loses a few handshakes in a thousand under TLS 1.3.
"""

import asyncio
import json
from contextlib import AsyncExitStack

from slack_sdk import WebClient
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidProxyStatus, InvalidStatus, WebSocketException

from bot.errors import Unavailable
from bot.network import proxy_for, tls
from bot.settings import Settings, revealed
from bot.slack.client import FAILURES, Unreachable, explained, retry_after

_HELLO_SECONDS = 10


async def open_socket(client: WebClient, settings: Settings) -> ClientConnection:
    """A connection that has said hello. It closes itself if its pings go unanswered."""
    token = revealed(settings.slack_app_token)
    try:
        answer = await asyncio.to_thread(client.apps_connections_open, app_token=token)
        return await _greeted(answer["url"], settings.socket_ping_seconds)
    except (InvalidStatus, InvalidProxyStatus) as refusal:
        seconds = retry_after(dict(refusal.response.headers.raw_items()))
        raise Unreachable(refusal, seconds) from None
    except TimeoutError:
        raise Unreachable("timed out") from None
    except (*FAILURES, WebSocketException, ValueError) as error:
        raise explained(error, "SLACK_APP_TOKEN") from None


async def _greeted(url: str, ping_seconds: float) -> ClientConnection:
    async with AsyncExitStack() as unless_greeted:
        socket = await connect(
            url,
            ssl=tls() if url.startswith("wss:") else None,
            proxy=proxy_for(url),
            ping_interval=ping_seconds,
            ping_timeout=ping_seconds,
            close_timeout=1,
            max_queue=None,
            max_size=2**22,
        )
        unless_greeted.push_async_callback(socket.close)
        first = json.loads(await asyncio.wait_for(socket.recv(), _HELLO_SECONDS))
        if first.get("type") != "hello":
            reason = first.get("reason", "no hello")
            raise Unavailable(f"Slack ended the connection ({reason}). Is Socket Mode on?")
        unless_greeted.pop_all()
    return socket
