"""What `serve` counts, for Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

COMMANDS = Counter("evalbot_commands", "Commands answered", ["door", "verb", "outcome"])
LATE_ACKS = Counter("evalbot_busy_acks", "Payloads acknowledged before they were read")
ACK_SECONDS = Histogram(
    "evalbot_ack_seconds",
    "From a Slack payload's arrival to its ack",
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 2.5, 3),
)
JOB_BACKLOG = Gauge("evalbot_job_backlog", "Jobs not yet finished, across all replicas")
FAILURES = Counter("evalbot_failures", "Things that went wrong", ["kind"])

_OUTCOMES = {0: "done", 1: "done", 2: "refused", 3: "unavailable"}


def count_command(door: str, verb: str, exit_status: int) -> None:
    outcome = _OUTCOMES.get(exit_status, "bug")
    COMMANDS.labels(door, verb, outcome).inc()
    if outcome in ("unavailable", "bug"):
        FAILURES.labels(outcome).inc()
