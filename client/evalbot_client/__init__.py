"""Record and gate evaluations on an evalbot server."""

from evalbot_client._answers import Error, Question, Refusal, Result, Unavailable
from evalbot_client._client import Client

__all__ = ["Client", "Error", "Question", "Refusal", "Result", "Unavailable"]
