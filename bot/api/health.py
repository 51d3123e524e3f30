"""Routes for whatever supervises the process."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor

from fastapi import APIRouter
from fastapi.responses import JSONResponse

_PATIENCE_SECONDS = 2


def health_routes(checks: Mapping[str, Callable[[], bool]]) -> APIRouter:
    router = APIRouter(tags=["health"])
    pool = ThreadPoolExecutor(len(checks), thread_name_prefix="ready")
    running: dict[str, Future[bool]] = {}

    async def passes(name: str) -> bool:
        # A frozen database never answers, so probes share one check, and don't pile up behind it.
        if name not in running or running[name].done():
            running[name] = pool.submit(checks[name])
        check = asyncio.wrap_future(running[name])
        done, _ = await asyncio.wait([check], timeout=_PATIENCE_SECONDS)
        return bool(done) and check.result()

    @router.get("/healthz")
    async def alive() -> dict[str, bool]:
        """The process lives."""
        return {"alive": True}

    @router.get("/readyz", responses={503: {"description": "Something is down"}})
    async def ready() -> JSONResponse:
        """The database and Slack are up."""
        states = dict(zip(checks, await asyncio.gather(*map(passes, checks)), strict=True))
        return JSONResponse(states, 200 if all(states.values()) else 503)

    return router
