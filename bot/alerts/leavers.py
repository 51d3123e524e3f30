"""Ending the tokens of someone who has left, and telling those who rely on them."""

from sqlalchemy import select

from bot.alerts.decide import tell_watchers
from bot.store.context import Context
from bot.store.tokens import Revocation, TokenState, revoke_token, token_state
from bot.translation import say
from models import SuiteRow, TokenRow


def end_tokens_of(context: Context, maker: str) -> None:
    theirs = select(TokenRow, SuiteRow).join(SuiteRow).where(TokenRow.author == maker)
    with context.writing() as session:
        for row, suite in session.execute(theirs.with_for_update(of=TokenRow)).all():
            if token_state(row, context.now) is TokenState.LIVE:
                revoke_token(session, context, suite, row, Revocation.MAKER_LEFT)
                news = say(
                    "Token {id} of {suite} has ended, since whoever made it has "
                    "left. CI that uses it can record nothing until someone types "
                    "token {suite}.",
                    id=row.id,
                    suite=suite.name,
                )
                tell_watchers(session, suite, news)
