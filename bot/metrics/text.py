"""What people read in place of IDs."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

LONGEST_TEXT = 300
LONGEST_PASSAGE = 2_000
"""Of a document's text or an answer: enough to judge an abstract by."""
MOST_FIELDS, MOST_FIELD_BYTES = 12, 50 * 10**6
"""Of the columns of other text that one evaluation keeps, such as answers and links."""


@dataclass(frozen=True)
class QueryText:
    text: str | None = None
    slices: tuple[str, ...] | None = None
    """The named groups that it is in. None says nothing of them."""


@dataclass(frozen=True)
class DocumentText:
    title: str | None = None
    snippet: str | None = None
    link: str | None = None

    @property
    def words(self) -> str | None:
        return self.title or self.snippet


@dataclass(frozen=True)
class Texts:
    queries: Mapping[str, QueryText] = field(default_factory=dict)
    documents: Mapping[str, DocumentText] = field(default_factory=dict)

    def __or__(self, other: "Texts") -> "Texts":
        return Texts({**self.queries, **other.queries}, {**self.documents, **other.documents})


def members_of(queries: Mapping[str, QueryText]) -> dict[str, set[str]]:
    """Each slice's queries."""
    members = defaultdict(set)
    for query, each in queries.items():
        for name in each.slices or ():
            members[name].add(query)
    return dict(sorted(members.items()))
