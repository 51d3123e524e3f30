"""Giving up on a request whose body has stopped coming."""

from collections.abc import Callable
from dataclasses import dataclass

from anyio import move_on_after
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SECONDS, SECONDS_WHEN_STOPPING = 30, 5


@dataclass(frozen=True)
class WithoutStalls:
    """To the app, such a client has disconnected. A request that has come whole is never cut."""

    app: ASGIApp
    is_stopping: Callable[[], bool]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def receive_or_give_up() -> Message:
            waited = 0
            while waited < (SECONDS_WHEN_STOPPING if self.is_stopping() else SECONDS):
                with move_on_after(1):
                    return await receive()
                waited += 1
            return {"type": "http.disconnect"}

        await self.app(scope, receive_or_give_up, send)
