"""Routes for whatever supervises the process."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from fastapi import APIRouter
from fastapi.responses import JSONResponse

_PATIENCE_SECONDS = 2


def health_routes(
    database_is_up: Callable[[], bool], slack_is_connected: Callable[[], bool]
) -> APIRouter:
    router = APIRouter(tags=["health"])
    pool = ThreadPoolExecutor(1, thread_name_prefix="ready")
    running: Future[bool] | None = None

    async def database_answers() -> bool:
        # A frozen database never answers, so probes share one check, and don't pile up behind it.
        nonlocal running
        if running is None or running.done():
            running = pool.submit(database_is_up)
        check = asyncio.wrap_future(running)
        done, _ = await asyncio.wait([check], timeout=_PATIENCE_SECONDS)
        return bool(done) and check.result()

    @router.get("/healthz")
    async def alive() -> dict[str, bool]:
        """The process lives."""
        return {"alive": True}

    @router.get("/readyz", responses={503: {"description": "The database is down"}})
    async def ready() -> JSONResponse:
        """The database is up. Slack's state is only reported, since the API works without it."""
        states = {"database": await database_answers(), "slack": slack_is_connected()}
        return JSONResponse(states, 200 if states["database"] else 503)

    return router
