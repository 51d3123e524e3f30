"""Who is asking, and from where."""

from dataclasses import dataclass

from bot.results.suites import Author, Role


@dataclass(frozen=True)
class Asker:
    role: Role
    name: str
    channel: str | None = None
    private_place: bool = False
    """The channel is private or a DM."""
    external_place: bool = False
    """The channel is shared with another organisation."""
    suite_id: int | None = None
    """A token's one suite."""

    @property
    def author(self) -> Author:
        return Author(self.name)


TERMINAL = Asker(Role.TERMINAL, "terminal")
