"""`evalbot doctor`: checks each thing that `serve` needs, and says how to mend it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from bot.cli.samples import draw_samples
from bot.errors import EvalbotError, Refusal
from bot.phrases import counted
from bot.service import Service
from bot.slack.client import Workspace, check_token_kinds, identify, web_client
from bot.slack.manifest import EVENTS, OPTIONAL_SCOPES, SCOPES
from bot.slack.open_socket import open_socket
from bot.slack.validation import refused_by_slack
from bot.store.workspace import check_workspace, served_workspace
from bot.verbs.base.json import Json
from bot.verbs.base.notice import NoticeJson

_OPTIONAL = (
    f"Slack does not say whether the app has its optional events ({', '.join(EVENTS)}) or the "
    "shortcut Evaluate this. evalbot manifest has them."
)


class CheckJson(Json):
    name: str
    passed: bool
    reason: str
    measure: None


class DoctorJson(NoticeJson):
    kind: Literal["doctor"]
    passed: bool
    checks: Sequence[CheckJson]


def examine(service: Service) -> DoctorJson:
    checks = list(Doctor(service).checks())
    passed = all(check.passed for check in checks)
    lines = ["All is well." if passed else "Something needs mending."]
    for check in checks:
        lines.append(f"{'ok  ' if check.passed else 'FAIL'}  {check.name}: {check.reason}")
    lines.append(_OPTIONAL)
    return DoctorJson(kind="doctor", message="\n".join(lines), passed=passed, checks=checks)


class Doctor:
    """It changes nothing. A check that rests on one that failed is left out."""

    def __init__(self, service: Service) -> None:
        self._service, self._settings = service, service.settings

    def checks(self) -> Iterator[CheckJson]:
        yield (database := _check("database", self._database))
        if database.passed:
            yield _check("migrations", self._migrations)
        yield (token := _check("bot token", self._bot_token))
        if token.passed:
            yield _check("scopes", self._scopes)
            yield _check("cards and forms", self._cards_and_forms)
        if token.passed and database.passed and not self._pending:
            yield _check("workspace", self._same_workspace)
        yield _check("transport", self._transport)

    def _database(self) -> str:
        try:
            self._pending = self._service.database.pending_migrations()
        except EvalbotError as error:
            if error.__cause__ is None:
                raise
            raise Refusal(
                "It can't be reached. Check EVALBOT_DATABASE_URL, and that its server runs."
            ) from None
        self._service.database.check_can_write(to_migrate=self._pending > 0)
        return f"{self._service.database.engine.dialect.name} answers, and can be written to."

    def _migrations(self) -> str:
        if self._pending:
            return (
                f"{counted(self._pending, 'migration', 'migrations')} will run at the next start."
            )
        return "The schema is up to date."

    def _bot_token(self) -> str:
        if not self._settings.slack_bot_token:
            raise Refusal("SLACK_BOT_TOKEN is not set. Run evalbot serve for the steps.")
        check_token_kinds(self._settings)
        self._workspace: Workspace = identify(web_client(self._settings))
        return f"Slack takes it, for the workspace {self._workspace.team}."

    def _scopes(self) -> str:
        if missing := [scope for scope in SCOPES if scope not in self._workspace.scopes]:
            raise Refusal(
                f"Add {', '.join(missing)} under OAuth & Permissions, then reinstall the app."
            )
        more = {s: use for s, use in OPTIONAL_SCOPES.items() if s not in self._workspace.scopes}
        if more:
            return (
                f"The app works. Updating it from evalbot manifest, and a reinstall, would add "
                f"{' and '.join(f'{use} ({scope})' for scope, use in more.items())}."
            )
        return "The app has all that it needs."

    def _cards_and_forms(self) -> str:
        samples = draw_samples(self._settings)
        total = len(samples.messages) + len(samples.views)
        refused = list(refused_by_slack(self._settings, samples.messages, samples.views))
        if refused:
            raise Refusal(
                f"Slack refuses {len(refused)} of {total} samples. That is a bug in evalbot. "
                "EVALBOT_SLACK_CHARTS=false does without tables and charts."
                + "".join(f"\n      {each}" for each in refused)
            )
        return f"Slack takes all {total} samples."

    def _same_workspace(self) -> str:
        check_workspace(served_workspace(self._service.database), self._workspace.team)
        return "The database serves no other."

    def _transport(self) -> str:
        if not self._settings.slack_app_token:
            if self._settings.slack_signing_secret:
                return "Signed HTTP. Only a request from Slack can show that the secret is right."
            raise Refusal("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.")
        asyncio.run(self._try_the_socket())
        return "A Socket Mode connection opened, and Slack said hello."

    async def _try_the_socket(self) -> None:
        """It hangs up at once, since Slack may send a command to any open connection."""
        socket = await open_socket(web_client(self._settings), self._settings)
        await socket.close()


def _check(name: str, look: Callable[[], str]) -> CheckJson:
    try:
        return CheckJson(name=name, passed=True, reason=look(), measure=None)
    except EvalbotError as error:
        return CheckJson(name=name, passed=False, reason=str(error), measure=None)
