"""What a JSON object is, to mypy."""

from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]
