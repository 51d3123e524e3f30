"""The Socket Mode transport.

The SDK's own client reads frames by recursion, and loses a burst of a few hundred envelopes. It
also can't say when an envelope arrived, which is what the ack's deadline is counted from.

One thread's event loop does all reading and writing. Whatever may block goes to another thread,
so that an envelope is read, and its arrival noted, as soon as it comes.
"""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed, ConnectionClosedOK
from websockets.protocol import State

from bot.errors import handle_error
from bot.settings import Settings
from bot.slack.app import BEHIND, DISPATCH_THREADS, NO_ACK, SlackApp, late_ack
from bot.slack.client import seconds_asked
from bot.slack.inbox import Ticket
from bot.slack.open_socket import open_socket

log = logging.getLogger(__name__)

Envelope: TypeAlias = dict[str, Any]

_ACK_SECONDS = 3
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 30
_QUIET_SECONDS, _LONGEST_HOLD = 0.1, 2.5


@dataclass(eq=False)
class _Connection:
    socket: ClientConnection
    stale: asyncio.Event = field(default_factory=asyncio.Event)
    acks: set[asyncio.Task[None]] = field(default_factory=set)
    """Those that it still owes."""
    late: list[Ticket] = field(default_factory=list)
    """What came in a burst: it is kept and acknowledged, and its work is held back."""
    last_late_ack: asyncio.Task[None] | None = None

    @property
    def has_held_too_long(self) -> bool:
        return bool(self.late) and time.monotonic() - self.late[0].arrived > _LONGEST_HOLD

    async def next_envelope(self) -> Envelope | None:
        """While work is held back, None says that the burst has paused."""
        try:
            async with asyncio.timeout(_QUIET_SECONDS if self.late else None):
                envelope: Envelope = json.loads(await self.socket.recv())
        except TimeoutError:
            return None
        return envelope

    async def hang_up(self, after: float = 0) -> None:
        """At a moment when nothing on it awaits its ack."""
        await asyncio.sleep(after)
        while self.acks:
            await asyncio.wait(self.acks)
        await self.socket.close()


class SocketMode:
    """Keeps one connection open, and replaces it when it closes, is told to go, or grows old.

    Age matters because a connection can answer pings for days and be sent nothing.
    """

    def __init__(self, app: SlackApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._pool = ThreadPoolExecutor(DISPATCH_THREADS, thread_name_prefix="dispatch")
        self._late_acks = ThreadPoolExecutor(1, thread_name_prefix="late acks")
        self._connections: set[_Connection] = set()
        """One that has closed stays here until the work on its last envelope has ended."""
        self._tasks: set[asyncio.Task[None]] = set()
        """The event loop keeps only weak references to them."""
        self._in_hand: set[asyncio.Task[None] | Future[Any]] = set()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def connected(self) -> bool:
        return any(each.socket.state is State.OPEN for each in self._connections.copy())

    def start(self) -> None:
        """Raises if the first connection fails. Later ones are retried for good."""
        self._app.installation.workspace()
        first: Future[None] = Future()
        thread = threading.Thread(
            target=asyncio.run, args=(self._run(first),), name="socket", daemon=True
        )
        thread.start()
        self._thread = thread
        first.result()

    def stop(self) -> None:
        """Acknowledges what has arrived, then hangs up."""
        self._stopping.set()
        if self._thread:
            self._thread.join()
        self._pool.shutdown()
        self._late_acks.shutdown()

    async def _run(self, first: Future[None]) -> None:
        try:
            connection = await self._connect()
        except Exception as error:
            first.set_exception(error)
            return
        first.set_result(None)
        keeper = self._spawn(self._keep_open(connection))
        await asyncio.to_thread(self._stopping.wait)
        keeper.cancel()
        await asyncio.gather(*(each.hang_up() for each in self._connections))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _connect(self) -> _Connection:
        connection = _Connection(await open_socket(self._app.client, self._settings))
        self._connections.add(connection)
        self._spawn(self._listen(connection))
        log.info("Socket Mode is connected")
        return connection

    async def _keep_open(self, connection: _Connection) -> None:
        pause = _SHORTEST_PAUSE
        last_try = time.monotonic()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._settings.socket_renew_seconds):
                    await connection.stale.wait()
            connection.stale.set()
            if time.monotonic() - last_try > _ACK_SECONDS:
                pause = _SHORTEST_PAUSE
            else:
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
            last_try = time.monotonic()
            try:
                replacement = await self._connect()
            except Exception as error:
                log.warning("Socket Mode could not connect. %s", handle_error(error))
                await asyncio.sleep(seconds_asked(error))
            else:
                self._spawn(connection.hang_up(after=_ACK_SECONDS))  # Slack may still use it.
                connection = replacement

    async def _listen(self, connection: _Connection) -> None:
        """In a burst it only keeps and acknowledges. Work would slow the acks, so it waits for
        a pause in which they have all gone."""
        try:
            while True:
                if connection.has_held_too_long:
                    self._release(connection)
                envelope = await connection.next_envelope()
                if envelope is None:
                    if connection.last_late_ack not in connection.acks:
                        self._release(connection)
                elif envelope.get("type") == "disconnect":
                    connection.stale.set()
                elif "envelope_id" in envelope and not self._stopping.is_set():
                    self._take(connection, envelope, time.monotonic())
        except ConnectionClosedOK:
            pass
        except Exception as error:
            log.warning("Socket Mode lost its connection: %s", type(error).__name__)
        finally:
            self._release(connection)
            connection.stale.set()
        await connection.hang_up()
        self._connections.remove(connection)

    def _take(self, connection: _Connection, envelope: Envelope, arrived: float) -> None:
        # A form's ack may have to carry its errors, so it is never sent early.
        is_form = envelope["payload"].get("type") == "view_submission"
        is_behind = bool(connection.late) or len(self._in_hand) > BEHIND
        if is_behind and not is_form:
            ticket = self._app.keep_unread(envelope["payload"], arrived)
            connection.late.append(ticket)
            ack = asyncio.create_task(self._ack_unread(connection.socket, envelope, ticket))
            connection.last_late_ack = ack
        else:
            ack = asyncio.create_task(self._handle(connection.socket, envelope, arrived))
        connection.acks.add(ack)
        ack.add_done_callback(connection.acks.discard)
        self._hold(ack)

    def _hold(self, work: asyncio.Task[None] | Future[Any]) -> None:
        self._in_hand.add(work)
        work.add_done_callback(self._in_hand.discard)

    def _release(self, connection: _Connection) -> None:
        for ticket in connection.late:
            self._hold(self._app.dispatch_late(ticket))
        connection.late.clear()

    async def _ack_unread(
        self, socket: ClientConnection, envelope: Envelope, ticket: Ticket
    ) -> None:
        """Only a command's ack can say that it is not kept. Anything else then gets none."""
        ack = {"envelope_id": envelope["envelope_id"]}
        is_safe = await asyncio.wrap_future(self._late_acks.submit(ticket.keep_by, ticket.deadline))
        if "command" in ticket.payload:
            ack["payload"] = late_ack(ticket)
        elif not is_safe:
            return
        with suppress(ConnectionClosed):
            await socket.send(json.dumps(ack))

    async def _handle(self, socket: ClientConnection, envelope: Envelope, arrived: float) -> None:
        ack = {"envelope_id": envelope["envelope_id"]}
        payload = envelope["payload"]
        try:
            response = await asyncio.wrap_future(
                self._pool.submit(self._app.dispatch, arrived, mode="socket_mode", body=payload)
            )
            if response.status == NO_ACK:
                return
            if response.status == 200 and response.body:
                ack["payload"] = json.loads(response.body)
            await socket.send(json.dumps(ack))
        except ConnectionClosed:
            await asyncio.to_thread(self._app.rescue, payload, ack.get("payload"))
        except Exception as error:
            handle_error(error)
