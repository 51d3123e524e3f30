"""A bot in the tests' own process looks for work, and for the word to stop, more often."""

import asyncio


class _AsyncioWithShortSleeps:
    """uvicorn has no setting for the two tenths of a second that it sleeps while it stops."""

    def __getattr__(self, name):
        return getattr(asyncio, name)

    async def sleep(self, seconds):
        await asyncio.sleep(seconds / 10)


def poll_often(monkeypatch):
    """No deadline, lease or back-off is changed. A `Server` keeps the usual intervals."""
    monkeypatch.setattr("bot.jobs.worker._IDLE_SECONDS", 0.05)
    monkeypatch.setattr("bot.slack.inbox._TICK_SECONDS", 0.03)
    monkeypatch.setattr("uvicorn.server.asyncio", _AsyncioWithShortSleeps())
