"""What the server answers: a result, or one of the ways that there is none."""

from typing import IO, Any


class Result(dict[str, Any]):
    """The contract's JSON. A notebook shows it as its card."""

    def __init__(self, result: dict[str, Any], text: str, markdown: str, status: int) -> None:
        super().__init__(result)
        self.text, self.markdown = text, markdown
        self.status = status
        """What the command would exit with."""
        self.file: IO[str] | None = None
        """An export that was asked for as a file. Whoever asked closes it."""

    def _repr_markdown_(self) -> str:
        return self.markdown


class Error(Exception):
    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return str(self.result.get("message") or self.result.text)


class Refusal(Error):
    """The input was refused, and nothing was stored."""


class Question(Refusal):
    """The input has several readings. Send it again with the `options` of one of the choices."""

    @property
    def choices(self) -> list[dict[str, Any]]:
        return list(self.result["choices"])

    def __str__(self) -> str:
        answers = (
            f"  {each['label']}: {each.get('options') or each['command']}" for each in self.choices
        )
        return "\n".join([super().__str__(), *answers])


class Unavailable(Error):
    """The server or its database could not be reached."""


def problem(message: str, status: int) -> Result:
    return Result({"kind": "error", "message": message}, message, message, status)


def checked(result: Result) -> Result:
    if result.status in (0, 1):
        return result
    kind = (
        Question
        if result["kind"] == "question"
        else {2: Refusal, 3: Unavailable}.get(result.status, Error)
    )
    raise kind(result)
