"""The HTTP transport: Slack posts signed requests to one route."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from fastapi import APIRouter, Request, Response
from slack_sdk.signature import SignatureVerifier

from bot.slack.app import DISPATCH_THREADS, SlackApp

PATH = "/slack/events"
_MOST_BYTES = 2**20


def slack_route(app: SlackApp, signing_secret: str) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    verifier = SignatureVerifier(signing_secret)
    pool = ThreadPoolExecutor(DISPATCH_THREADS, thread_name_prefix="dispatch")

    def is_signed(body: bytes, request: Request) -> bool:
        try:
            return verifier.is_valid_request(body, dict(request.headers))
        except (ValueError, TypeError):
            return False

    @router.post(PATH)
    async def events(request: Request) -> Response:
        arrived, received = time.monotonic(), bytearray()
        async for chunk in request.stream():
            received += chunk
            if len(received) > _MOST_BYTES:
                return Response(status_code=413)
        # Checked here, not by Bolt, which parses a body first and logs one that fails the check.
        if not is_signed(body := bytes(received), request):
            return Response(status_code=401)
        headers = dict(request.headers)
        answer = await asyncio.get_running_loop().run_in_executor(
            pool, lambda: app.dispatch(arrived, body=body.decode(), headers=headers)
        )
        return Response(answer.body, answer.status, answer.first_headers_without_set_cookie())

    return router
