"""Which route answers which request, and with what."""

from bot.api import responses
from bot.commands import requests
from bot.commands.verbs import Request

PREFIX = "/api/v1"
READS: dict[type[Request], tuple[str, object]] = {
    requests.Show: ("/evaluations/{id}", responses.Evaluation),
    requests.ListQueries: ("/evaluations/{id}/queries", responses.Queries),
    requests.Curve: ("/evaluations/{id}/curve", responses.Curve),
    requests.History: ("/history", responses.History),
    requests.Trend: ("/trend", responses.Trend),
    requests.Compare: ("/comparison", responses.Comparison),
    requests.Why: ("/explanation", responses.Explanation),
    requests.Inspect: ("/inspection", responses.Inspection),
    requests.Leaderboard: ("/leaderboard", responses.Leaderboard | responses.Download),
    requests.Gate: ("/gate", responses.Gate),
    requests.ListJudgments: ("/judgments", responses.Judgments | responses.Download),
}
EVALUATIONS, GATE, JUDGMENTS, COMMANDS = "/evaluations", "/gate", "/judgments", "/commands"
