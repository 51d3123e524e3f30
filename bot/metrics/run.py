"""A system's ranked results for many queries, held compactly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bot.metrics.ranking import Grades

_FEW_JUDGED = 8


@dataclass(frozen=True)
class Run:
    """Seven million Python strings take 400 MiB, so each query's results are one string."""

    results: Mapping[str, str]
    """For each query, its documents from best to worst, each followed by a tab."""
    ties: Mapping[str, bytes] = field(default_factory=dict)
    """For a query with tied scores, a byte for each result: 1 if it ties with the one before."""
    repeats: int = 0
    """How many repeated documents were dropped."""
    rising: bool = False
    """Every query's scores rose down the file, as ranks and distances do."""
    doubted_order: str | None = None
    """The column of those scores, while nobody has said whether they are distances."""

    own: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """A team's own scores: for each name, its value for each query."""
    fields: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Other texts, such as the answer: for each name, its text for each query."""

    def retrieved(self, query: str) -> int:
        return self.results.get(query, "").count("\t")

    def documents(self, query: str, depth: int) -> list[str]:
        return self.results.get(query, "").split("\t", depth)[:-1]

    def ranks(self, query: str, grades: Grades) -> dict[str, int]:
        """The rank of each judged document that the query retrieved."""
        line = self.results.get(query, "")
        if len(grades) > _FEW_JUDGED:
            return {name: rank for rank, name in enumerate(line.split("\t"), 1) if name in grades}
        line = "\t" + line
        return {
            name: line.count("\t", 0, place) + 1
            for name in grades
            if (place := line.find(f"\t{name}\t")) >= 0
        }

    def tied_with(self, query: str, rank: int) -> range:
        """The ranks that share this one's score, itself included."""
        ties = self.ties[query]
        end = ties.find(0, rank)
        return range(ties.rfind(0, 0, rank) + 1, (len(ties) if end < 0 else end) + 1)


def run_of(retrieved: Mapping[str, Sequence[str]]) -> Run:
    """The run of lists that are in rank order already. A repeat keeps its best rank."""
    ranked = {query: dict.fromkeys(documents) for query, documents in retrieved.items()}
    results = {query: "".join(f"{name}\t" for name in names) for query, names in ranked.items()}
    return Run(results, repeats=sum(map(len, retrieved.values())) - sum(map(len, ranked.values())))
