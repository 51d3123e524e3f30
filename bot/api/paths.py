"""Which route answers which request. The terminal's client reads this too."""

from bot.commands import requests
from bot.commands.verbs import Request

PREFIX = "/api/v1"

READS: dict[type[Request], str] = {
    requests.Show: "/evaluations/{id}",
    requests.ListQueries: "/evaluations/{id}/queries",
    requests.History: "/history",
    requests.Trend: "/trend",
    requests.Compare: "/comparison",
    requests.Why: "/explanation",
    requests.Inspect: "/inspection",
    requests.Leaderboard: "/leaderboard",
    requests.Curve: "/evaluations/{id}/curve",
    requests.Gate: "/gate",
    requests.ListJudgments: "/judgments",
}
EVALUATIONS, GATE, JUDGMENTS = "/evaluations", "/gate", "/judgments"
