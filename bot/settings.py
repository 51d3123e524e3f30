"""Settings, from the environment or a .env file. `.env.example` describes each."""

import datetime as dt
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_core import PydanticUseDefault
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import Refusal
from bot.translation import ENGLISH, LANGUAGES

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Port = Annotated[int, Field(ge=0, le=65535)]
Address = Annotated[str, Field(pattern=r"^https?://[^\s/]+(/\S*)?$")]


def revealed(secret: SecretStr | None) -> str:
    """Empty if it is not set."""
    return secret.get_secret_value() if secret else ""


def _default_database() -> SecretStr:
    return SecretStr(f"sqlite:///{user_data_path('evalbot') / 'evalbot.db'}")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="EVALBOT_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
    )

    slack_bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: Address = Field("https://slack.com/api/", validation_alias="SLACK_API_URL")

    database_url: SecretStr = Field(default_factory=_default_database)
    host: str = "127.0.0.1"
    port: Port = 3000
    command: str = Field("/eval", pattern=r"^/[a-z0-9_-]{1,31}$")
    timezone: ZoneInfo = ZoneInfo("UTC")
    language: str = Field(ENGLISH, pattern=f"^({'|'.join(LANGUAGES)})$")
    slack_charts: bool = True
    max_file_bytes: int = Field(2**30, gt=0)

    max_memory_bytes: int = Field(2**31, ge=2**27)
    database_seconds: float = Field(40, gt=0)
    url: Address | None = None
    token: SecretStr | None = None
    public_url: Address | None = None
    api_rate: int = Field(1200, gt=0)
    digest_day: Weekday | Literal["never"] = "monday"
    digest_hour: int = Field(9, ge=0, le=23)

    metrics_port: Port | None = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    ack_seconds: float = Field(1.5, gt=0)
    lease_seconds: float = Field(15, ge=1)
    socket_ping_seconds: float = Field(10, gt=0)
    socket_renew_seconds: float = Field(900, gt=0)

    @field_validator("port", "metrics_port", mode="before")
    @classmethod
    def _not_a_service_link(cls, value: object) -> object:
        """Kubernetes sets EVALBOT_PORT=tcp://… in every pod, for a service named evalbot."""
        if isinstance(value, str) and value.startswith("tcp://"):
            raise PydanticUseDefault
        return value

    @field_validator("database_url")
    @classmethod
    def _known_database(cls, url: SecretStr) -> SecretStr:
        scheme, _, rest = url.get_secret_value().partition("://")
        is_file = scheme == "sqlite" and rest.startswith("/") and rest not in ("/", "/:memory:")
        if not is_file and scheme not in ("postgres", "postgresql", "postgresql+psycopg"):
            raise ValueError("it should start with postgresql://, or be sqlite:///FILE")
        return url

    @property
    def own_url(self) -> str:
        return (self.public_url or f"http://{self.host}:{self.port}").rstrip("/")

    def now(self) -> dt.datetime:
        return dt.datetime.now(self.timezone)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = {_variable(str(each["loc"][0])): each["msg"] for each in error.errors()}
        raise Refusal(" ".join(f"{name}: {why}." for name, why in problems.items())) from None


def _variable(field: str) -> str:
    return field if field.isupper() else f"EVALBOT_{field.upper()}"
