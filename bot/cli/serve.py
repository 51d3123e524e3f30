"""`evalbot serve`: wires the doors to the service, runs them, and stops them in order."""

import gc
import importlib
import logging
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import uvicorn
from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.api.app import api
from bot.api.health import health_routes
from bot.api.stalls import WithoutStalls
from bot.errors import Refusal, Unavailable
from bot.jobs.child import Children
from bot.jobs.clock import ticking
from bot.jobs.scheduler import Scheduler
from bot.jobs.worker import Worker
from bot.logs import log_to_stderr
from bot.scratch import sweep
from bot.service import Service
from bot.settings import Settings, revealed
from bot.slack.app import SlackApp
from bot.slack.deliveries import Deliveries
from bot.slack.installation import connecting
from bot.slack.signed_http import slack_route
from bot.slack.socket_mode import SocketMode
from bot.slack.upload import Scorer
from bot.store.queue import JobKind
from bot.store.workspace import served_workspace
from bot.verbs.base import families
from bot.verbs.base.json import build_models

log = logging.getLogger(__name__)

_UPLOAD_WORKERS = 2
_GRACE_SECONDS = 110
"""A stopping server then cuts off even a client that is still sending, or will not read."""
SET_UP = """\
evalbot is not connected to Slack yet. To connect it:

  1. Run `evalbot manifest`, and open the link that it prints. Slack creates the app.
  2. Under Basic Information, add an app-level token with the scope connections:write.
     Set it as SLACK_APP_TOKEN (xapp-…).
  3. Under Install App, install it. Set the Bot User OAuth Token as SLACK_BOT_TOKEN (xoxb-…).
  4. Run `evalbot serve` again. Settings may also go in a file named .env.

For signed HTTP instead of Socket Mode, set SLACK_SIGNING_SECRET in place of SLACK_APP_TOKEN.
To look around without Slack, run `evalbot demo`."""


def run_server(settings: Settings) -> None:
    if not settings.slack_bot_token or not (
        settings.slack_app_token or settings.slack_signing_secret
    ):
        raise Refusal(SET_UP)
    log_to_stderr(settings.log_level, structured=True)
    importlib.import_module("scipy.special")
    sweep(own_too=True)
    signalled = threading.Event()
    with serving(settings) as port:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: signalled.set())
        gc.freeze()  # What has loaded stays for good, so no collection needs to walk it again.
        log.info("Listening", extra={"port": port})
        while not signalled.wait(1):
            pass
        log.info("Finishing the work in hand")


@contextmanager
def serving(settings: Settings) -> Iterator[int]:
    """Runs the bot and gives its port. On the way out, the doors close before the work ends."""
    with ExitStack() as running:
        listener = running.enter_context(_listen(settings.host, settings.port))
        service = running.enter_context(Service(settings))
        service.database.migrate()
        service.languages.refresh()
        for module in families.every_module():
            importlib.import_module(module)
        build_models()
        children = running.enter_context(Children(settings))
        scheduler = Scheduler(children)
        slack = SlackApp(service, scheduler)
        running.enter_context(slack.running())

        deliveries = Deliveries(service, children, slack.sender, slack.installation)
        for handlers in (
            *[{JobKind.SCORE: Scorer(service, children).handler}] * _UPLOAD_WORKERS,
            deliveries.of_replies,
            deliveries.of_posts,
        ):
            running.enter_context(Worker(service.database, handlers, settings.lease_seconds))
        running.enter_context(ticking(service, children))
        if settings.metrics_port is not None:
            metrics = FastAPI(openapi_url=None)
            metrics.add_route(
                "/metrics", lambda _: Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
            )
            running.enter_context(
                _web_server(
                    metrics, running.enter_context(_listen(settings.host, settings.metrics_port))
                )
            )

        web = api(service, scheduler, slack.directory.has_left)
        is_connected = running.enter_context(_slack_transport(slack, web, settings))
        web.include_router(health_routes(lambda: _database_is_up(service), is_connected))
        running.enter_context(_web_server(web, listener))
        yield listener.getsockname()[1]


@contextmanager
def _slack_transport(
    slack: SlackApp, web: FastAPI, settings: Settings
) -> Iterator[Callable[[], bool]]:
    """Gives a way to tell whether it is connected."""
    if settings.slack_app_token:
        transport = SocketMode(slack, settings)
        try:
            with connecting(transport.start):
                yield lambda: transport.connected
        finally:
            transport.stop()
    else:
        web.include_router(slack_route(slack, revealed(settings.slack_signing_secret)))
        with connecting(slack.installation.workspace):
            yield lambda: slack.installation.known is not None


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Unavailable(
            f"Can't listen on {host}:{port} ({error.strerror}). "
            "See EVALBOT_HOST, EVALBOT_PORT and EVALBOT_METRICS_PORT."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _web_server(web: FastAPI, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        WithoutStalls(web, lambda: server.should_exit),
        log_config=None,
        access_log=False,
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    server: uvicorn.Server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="http")
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


def _database_is_up(service: Service) -> bool:
    try:
        served_workspace(service.database)
        service.database.check_can_write()
    except Unavailable:
        return False
    return True
