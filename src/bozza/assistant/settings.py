"""The assistant's settings."""

from bozza.settings import Settings


class AssistantSettings(Settings):
    """Where the assistant's links point, and the token that guards the server over HTTP."""

    desk_url: str = "http://localhost:8730"
    mcp_token: str | None = None
