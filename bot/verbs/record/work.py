"""Recording an evaluation."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.commands.inputs import RunFiles
from bot.commands.language import KNOWN
from bot.commands.requests import DEFAULT_SUITE, Describe, Record
from bot.commands.write import choice
from bot.errors import InDoubt, Question, Refusal, Unavailable
from bot.phrases import quoted
from bot.scoring.evaluate import unstored
from bot.scoring.loaded import Loaded
from bot.scoring.loading import asking, load, needs_judgments
from bot.store.access import look_up
from bot.store.context import Context
from bot.store.hints import hints_for, usual_for
from bot.store.series import largest_first
from bot.translation import say
from bot.values.evaluation import Evaluation, Saving
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.describe import keep_texts
from bot.verbs.record.prepare import preview
from bot.verbs.record.saving import conclude, save


@action(Record, ANYONE)
def record_evaluation(request: Record, context: Context) -> Evaluation:
    return record(request, context, judge=None)


def record(request: Record, context: Context, judge: Callable[[int], bool] | None) -> Evaluation:
    """With the database down, the answer is still the numbers, marked as not saved.

    A gate gives a `judge`, which is asked whether the stored evaluation of that ID passes.
    """
    request = _in_its_suite(request, context)
    loaded = load(request, context.reader, hints_for(request, context), usual_for(request, context))
    on_trial = judge is not None
    try:
        if not request.save:
            return preview(request, context, loaded)
        loaded = _with_files_of_text(request, context, loaded, on_trial)
        saved = save(request, context, loaded, on_trial)
    except Unavailable as outage:
        if needs_judgments(loaded.input):
            raise
        saving = Saving.IN_DOUBT if isinstance(outage, InDoubt) else Saving.FAILED
        return unstored(request, loaded, context.asker, context.now, saving, str(outage))
    if judge and saved.evaluation.id:
        try:
            passed = judge(saved.evaluation.id)
        except Refusal:
            conclude(request, context, loaded, saved, passed=False)
            raise
        conclude(request, context, loaded, saved, passed)
    return saved.evaluation


def _with_files_of_text(
    request: Record, context: Context, loaded: Loaded, on_trial: bool
) -> Loaded:
    given = request.input
    if not isinstance(given, RunFiles) or not (given.queries or given.documents):
        return loaded
    texts = Describe(request.suite, given.queries, given.documents, request.columns, request.new)
    with asking(request):
        kept = keep_texts(texts, context, loaded.readings, request.tag, on_trial)
    return replace(loaded, texts=loaded.texts | kept.held)


def _in_its_suite(request: Record, context: Context) -> Record:
    """Settles which of a sentence's words name a suite or a tag. The others stay `unused`."""
    words = [*filter(None, [request.try_suite]), *request.unused]
    if not words:
        return request
    suites, tags = [], []
    with suppress(Unavailable), context.database.reading() as session:
        rows = {word: look_up(session, context.asker, word) for word in (*words, request.suite)}
        suites = [word for word in words if rows[word]]
        row = rows[next(iter(suites), request.suite)]
        known = {each.tag for each in largest_first(session, row)} if row else set()
        tags = [word for word in words if word in known and word not in suites]
    if len(tags) == 1 and request.tag is None:
        request = replace(request, tag=tags[0])
    used = (*suites, request.tag)
    unused = tuple(word for word in words if word not in used and word.casefold() not in KNOWN)
    settled = replace(request, try_suite=None, unused=unused)
    if not suites:
        return settled
    is_all_that_is_left = len(suites) == 1 and not unused and suites[0].casefold() not in KNOWN
    names_none = request.suite in (context.asker.channel, DEFAULT_SUITE)
    if suites == [request.try_suite] or (is_all_that_is_left and names_none):
        return replace(settled, suite=suites[0])
    choices = [choice(name, settled, suite=name) for name in suites if name != request.suite]
    raise Question(
        say("{word} is the name of a suite. Where should this go?", word=quoted(suites[0])),
        [*choices, choice(say("The usual place"), settled)],
    )
