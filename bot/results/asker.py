"""Who is asking, from where, and how much their screen can show."""

from dataclasses import dataclass

from bot.results.suites import Author, Role


@dataclass(frozen=True)
class Asker:
    role: Role
    name: str
    channel: str | None = None
    private_place: bool = False
    """The channel is private or a DM, or Slack can't say."""
    external_place: bool = False
    """The channel is shared with another organisation, or Slack can't say."""
    suite_id: int | None = None
    """A token's one suite."""
    per_query: bool = False

    @property
    def author(self) -> Author:
        return Author(self.name)

    @property
    def page_size(self) -> int:
        return 10 if self.channel is not None else 50

    @property
    def most_points(self) -> int:
        """Slack's chart takes 20."""
        return 20 if self.channel is not None else 1_000


TERMINAL = Asker(Role.TERMINAL, "terminal")
