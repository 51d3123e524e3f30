"""What to say wherever the bot can't do something because it is not in a channel."""

from bot.translation import phrase

NOT_A_MEMBER = ("not_in_channel", "channel_not_found")
"""Slack's answers to a post."""
FILE_NOT_SEEN = ("file_not_found", "file_deleted", "not_visible", "access_denied")
"""Slack's answers to `files.info`."""

INVITE = phrase("Type /invite @evalbot there.")
