"""Help needs nothing that is stored, so its request is all that its card needs."""

from bot.commands.requests import Help
from bot.store.context import Context


def help_on(request: Help, context: Context) -> Help:
    return request
