"""Adding a query to a suite's judgments, retiring one, and ending either edit."""

from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from bot.commands.requests import EditJudgments
from bot.commands.write import write
from bot.errors import NotFound, Refusal
from bot.metrics.ranking import Judgments
from bot.metrics.text import QueryText, Texts
from bot.phrases import quoted
from bot.store.access import find_suite, open_suite
from bot.store.context import Context
from bot.store.conventions import remembered_for
from bot.store.edits import EditKind, Editor, Edits
from bot.store.journal import note_change
from bot.store.texts import query_texts, save_queries
from bot.store.unjudged import score_the_unjudged
from bot.store.versions import current_judgments, filed_judgments, save_edits, version_number
from bot.translation import say
from bot.values.scores import Kind
from bot.verbs.judgments.result import Versions
from bot.verbs.judgments.versions import difference_of, versions_in


def edit(session: Session, context: Context, request: EditJudgments) -> Versions:
    """Each edit makes a version at once, under the suite's lock, so that none undoes another."""
    if request.retire and (request.query or request.text or request.relevant or request.slice):
        raise Refusal(say("Add a query or retire one, not both."), "judgments search retire=q7")
    if request.retire or request.undo:
        suite = find_suite(session, context.asker, request, lock=True)
    else:
        suite = open_suite(session, context.asker, request)
    log = Editor(session, context, suite, filed_judgments(session, suite), request.note)
    edited = _Editing(log, request, Edits.of(session, suite.id), current_judgments(session, suite))
    query = edited.query_meant()
    if request.retire:
        what = edited.bring_back(query) if request.undo else edited.retire(query)
    else:
        what = edited.end_addition(query) if request.undo else edited.add(query)
    note_change(session, suite, what)

    version, is_new = save_edits(session, context, suite)
    if not is_new:
        return replace(versions_in(session, context, suite), saved=False, undo=context.undo)
    version.note = f"{what}: {request.note}" if request.note else what
    version.link = request.link
    score_the_unjudged(session, context, version)
    return replace(
        versions_in(session, context, suite),
        saved=True,
        difference=difference_of(session, context, suite, version_number(version)),
        undo=context.undo,
    )


@dataclass(frozen=True)
class _Editing:
    """Each of its edits returns what it did."""

    log: Editor
    request: EditJudgments
    edits: Edits
    current: Judgments

    def query_meant(self) -> str:
        """By its ID, or by its whole text. A new query with no ID is known by its text."""
        request = self.request
        named = request.retire or request.query or request.text or ""
        known = self.current.keys() | self.edits.retired
        if named in known:
            return named
        texts = query_texts(self.log.session, self.log.suite.id)
        alike = [
            query
            for query in known & texts.keys()
            if (texts[query].text or "").casefold() == named.casefold()
        ]
        return alike[0] if len(alike) == 1 else named

    def add(self, query: str) -> str:
        request = self.request
        if query in self.edits.retired:
            raise Refusal(
                say("{query} is retired. Bring it back first.", query=quoted(query)),
                write(EditJudgments(request.suite, retire=query, undo=True)),
            )
        self.log.add_query(query)
        level = remembered_for(self.log.suite, Kind.RUN).level
        has_grades = any(grade != 1 for _, grade in request.relevant)
        for document, grade in request.relevant:
            had = self.current.get(query, {}).get(document, 0)
            self.log.grade(query, document, grade if has_grades else max(level, had))
        if request.text or request.slice:
            known = query_texts(self.log.session, self.log.suite.id).get(query, QueryText())
            slices = dict.fromkeys((*(known.slices or ()), request.slice)) if request.slice else {}
            text = QueryText(request.text, tuple(slices) or None)
            save_queries(self.log.session, self.log.suite.id, Texts({query: text}))
        if query in self.current:
            return say("added to {query}", query=query)
        return say("added {query}", query=query)

    def end_addition(self, query: str) -> str:
        """The newest grade of each document that is named, and the query if none is left."""
        documents = {document for document, _ in self.request.relevant}
        of_it = [each for each in self.edits.of_kind(EditKind.GRADE) if each.query == query]
        ending = list(
            {each.document: each for each in of_it if each.document in documents}.values()
        )
        if len(ending) == len(of_it):
            ending += [each for each in self.edits.of_kind(EditKind.ADD) if each.query == query]
        if not ending:
            raise NotFound(
                say(
                    "Name the team's grades of {query} that should end, with relevant=. "
                    "To drop the query with all its grades, retire it.",
                    query=quoted(query),
                ),
                write(EditJudgments(self.request.suite, retire=query)),
            )
        self.log.end(ending)
        return say("took back what was added to {query}", query=query)

    def retire(self, query: str) -> str:
        name = self.log.suite.name
        if query not in self.current and query not in self.edits.retired:
            raise NotFound(
                say(
                    "The judgments of {name} have no query {query}.", name=name, query=quoted(query)
                )
            )
        if list(self.current) == [query]:
            raise Refusal(say("That is the only query of {name}. Add another first.", name=name))
        self.log.retire(query)
        return say("retired {query}", query=query)

    def bring_back(self, query: str) -> str:
        if query not in self.edits.retired:
            raise NotFound(say("{query} is not retired.", query=quoted(query)))
        self.log.end([each for each in self.edits.of_kind(EditKind.RETIRE) if each.query == query])
        return say("brought back {query}", query=query)
