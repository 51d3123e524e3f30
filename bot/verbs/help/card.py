"""Help, by example. Verbs and measures explain themselves, from where they are defined."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.cards.card import Bold, Button, Card, Code, Line, Once, Part, Typed, button
from bot.commands import labels
from bot.commands.requests import DEFAULT_SUITE, VERBS, Help, Record
from bot.commands.typos import close_to
from bot.errors import Choice, NotFound, Question
from bot.metrics.counts import Counts
from bot.metrics.measures import examples, find_family
from bot.phrases import quoted
from bot.translation import phrase, retold, say
from bot.verbs.base.views import card_of


def _examples(pairs: dict[str, str]) -> list[Line]:
    return [(Typed(command), f"  {retold(what)}") for command, what in pairs.items()]


EXAMPLE = Record(DEFAULT_SUITE, Counts(8, 10, 12), save=False)
_WORDS = {
    "suite": phrase("A named history of evaluations, such as search or spam. Put its name first."),
    "evaluation": phrase(
        "One measurement: some counts, two lists, a run or a classifier's predictions."
    ),
    "tp": phrase("A true positive: it was shown or flagged, and that was right."),
    "fp": phrase("A false positive: it was shown or flagged, and that was wrong."),
    "fn": phrase("A false negative: it should have been shown or flagged, and was missed."),
    "tn": phrase("A true negative: it was left out, and that was right."),
    "run": phrase("What a search system returned for each of many queries, best first."),
    "judgments": phrase(
        "Which documents are relevant to each query, perhaps with grades. Also: qrels."
    ),
    "interval": phrase("Where the true score probably lies. With more examples it gets narrower."),
    "tag": phrase(
        "The name of a variant, such as tag=splade. It is kept apart, and raises no alarm."
    ),
    "baseline": phrase(
        "An evaluation that is pinned: compare starts from it, and gates must meet it."
    ),
    "traffic": phrase("Cases that are a sample of what came each day, and no fixed test set."),
}

_WITH_A_SUITE = {
    "history search": phrase("every result so far"),
    "trend search": phrase("how they have moved"),
    "watch search": phrase("alerts if they drop"),
    "share 57": phrase("post #57 for everyone"),
}
_FIRST_VERBS = ("status", "history", "trend", "compare", "why", "watch", "share")
_JOBS = {
    phrase("Record"): ("form", "upload", "rerun", "describe"),
    phrase("Look closer"): (
        "suites",
        "show",
        "queries",
        "inspect",
        "leaderboard",
        "curve",
    ),
    phrase("Keep a test set"): ("judgments", "judge", "grade", "relabel", "adopt"),
    phrase("Guard a release"): ("gate", "accept", "baseline", "token", "tokens", "revoke"),
    phrase("Handle alerts"): ("take", "mute", "unwatch"),
}
_OPERATORS = {
    "serve": phrase("Run the bot and its API."),
    "demo": phrase("Fill a database with synthetic history, to try things on."),
    "manifest": phrase("Print the Slack app's manifest."),
    "doctor": phrase("Check the settings, the database and Slack."),
    "migrate": phrase("Bring the database up to date."),
    "backup": phrase("Write everything to one file."),
    "load": phrase("Read a backup, or history from a table."),
    "purge": phrase("Erase data for good. To hide one evaluation, use delete."),
}

_SYNONYMS = labels.index(labels.COUNTS | labels.RATES | labels.ONLY_IN_HELP)
_TITLES = {
    "words": phrase("Words"),
    "counts": phrase("Counts"),
    "lists": phrase("Lists"),
    "classifiers": phrase("Classifiers"),
    "files": phrase("Files"),
    "options": phrase("Options"),
}
_TOPICS = {
    "counts": {
        "tp=8 fp=10 fn=12 tn=70": phrase(
            "TP: retrieved and relevant. FP: wrong. FN: missed. TN: the rest"
        ),
        "hits=8 retrieved=18 relevant=20": phrase(
            "the sizes of two lists, and how many are in both"
        ),
        "tp=8 fp=10 fn=12 total=100": phrase("TN is what is left of the total"),
        "sklearn [[70 10] [12 8]]": phrase("scikit-learn's confusion matrix"),
        "y_true=[0,1,0,1] y_pred=[1,1,1,0]": phrase("a class for each item"),
    },
    "lists": {
        "retrieved=d1,d2,d3 relevant=d1,d4": phrase("best result first; IDs must match exactly"),
        "retrieved=d1,d2,d3 relevant=d1,d4 k=2 total=1000": phrase(
            "count the top 2, of 1,000 documents"
        ),
        "R N R R N total relevant 4": phrase("each rank, marked relevant or not"),
        'retrieved=d1,d2 relevant={"d1":3,"d4":1} level=2': phrase(
            "with grades, relevant from 2 up"
        ),
        "search query=q7 retrieved=d1,d2,d3": phrase("against the suite's saved judgments"),
    },
    "classifiers": {
        "y_true=[1,0,1,1] y_pred=[1,1,0,1]": phrase(
            "each item's true class, and the predicted one"
        ),
        "y_true=spam,ham,spam y_pred=spam,spam,ham positive=spam": phrase(
            "say which class you look for"
        ),
        "y_true=cat,dog,bird y_pred=cat,cat,bird": phrase("several classes get a score each"),
        "upload spam": phrase("a file with y_true, y_pred, and perhaps id, text and score"),
    },
    "files": {
        "upload search": phrase("in Slack: a form for a run, judgments or predictions"),
        "search run=bm25.run judgments=qrels.txt": phrase("in a terminal; the judgments are kept"),
        "search run=splade.run tag=splade": phrase("another run, against the kept judgments"),
        "support cases=answers.csv": phrase(
            "a row for each case, with its counts or your own scores"
        ),
        "spam predictions=test.csv positive=spam": phrase(
            "a classifier: y_true, y_pred and maybe score"
        ),
    },
    "options": {
        '8 10 12 note="new ranker" commit=9fceb02': phrase("say what changed; link= takes a URL"),
        "8 10 12 date=2026-12-01": phrase("when it was measured"),
        "8 10 12 tag=splade": phrase("a variant, kept apart so that it raises no alarm"),
        "8 10 12 measures=F2": phrase("the measures that the suite is judged on"),
        "8 10 12 save=no": phrase("only the numbers"),
    },
}


@card_of.register
def help_card(request: Help) -> Card:
    asked = re.split(r"_(?:and|dan|vs|&)_", (request.topic or "").lower())
    first, *others = [_topic_card(_SYNONYMS.get(labels.key(topic), topic)) for topic in asked]
    body = list(first.body)
    for card in others:
        body += [(Bold(card.headline),), *card.body]
    return replace(first, body=body)


def _start() -> list[Part]:
    counts = say(
        "Say a search shows 18 results. 8 are right (true positives, TP) and 10 are wrong (false "
        "positives, FP), and it misses 12 that it should have found (false negatives, FN):"
    )
    return [
        (counts,),
        (Typed("tp=8 fp=10 fn=12"),),
        (say("Or list the documents:"),),
        (Typed("retrieved=d1,d2,d3 relevant=d1,d4"),),
        (say("For a classifier, give each item's true class and the predicted one:"),),
        (Typed("y_true=[1,0,1,1] y_pred=[1,1,0,1]"),),
        (say("Put a name first to keep a history. That is a "), Bold("suite"), ":"),
        (Typed("search tp=8 fp=10 fn=12"),),
        *_examples(_WITH_A_SUITE),
        (
            say("For many queries, send me two files: a "),
            Bold("run"),
            say(" (what your system found for each query) and "),
            Bold("judgments"),
            say(" (which documents are relevant)."),
        ),
        (
            say("Details on any card gives "),
            Bold(say("intervals")),
            say(": how far a score might be off, for so few examples."),
        ),
    ]


def _start_card() -> Card:
    topics = ["words", *_TOPICS, "measures", "verbs"]
    menu = [button(retold(_TITLES[topic]), Help(topic), in_menu=True) for topic in topics[:5]]
    return Card(
        say("I measure how useful results are (precision) and how complete they are (recall)."),
        _start(),
        [(say("More: help {topics}, or any verb or measure", topics=", ".join(topics)),)],
        [*starting_buttons(), *menu],
    )


def _verbs_card() -> Card:
    body: list[Part] = [(Bold(f"{name}: "), say(VERBS[name].summary)) for name in _FIRST_VERBS]
    grouped = {*_FIRST_VERBS, *(name for names in _JOBS.values() for name in names)}
    jobs = _JOBS | {say("Tidy up"): tuple(name for name in VERBS if name not in grouped)}
    body += [(Bold(f"{retold(job)}: "), ", ".join(names)) for job, names in jobs.items()]
    body.append((Bold(say("In a terminal, for the operator: ")), ", ".join(_OPERATORS)))
    return Card(say("Verbs"), body, [(say("For any of them: "), Typed("help trend"))])


def _words_card() -> Card:
    return Card(
        say("Words"), [(Bold(f"{word}: "), retold(meaning)) for word, meaning in _WORDS.items()]
    )


def _measures_card() -> Card:
    families = {name: find_family(name) for name in examples()}
    lines = [
        (Bold(f"{name}: "), retold(family.title)) for name, family in families.items() if family
    ]
    return Card(say("Measures"), lines, [(say("For the formula: "), Typed("help nDCG"))])


def _examples_card(topic: str) -> Card:
    return Card(retold(_TITLES[topic]), _examples(_TOPICS[topic]))


def _operators_card(command: str) -> Card:
    said = (
        say("It is for whoever runs evalbot, in a terminal: "),
        Typed(f"evalbot {command} --help"),
    )
    return Card(command, [(retold(_OPERATORS[command]),), said])


_PAGES: dict[str, Callable[[], Card]] = {
    "": _start_card,
    "words": _words_card,
    "verbs": _verbs_card,
    "measures": _measures_card,
    **{topic: partial(_examples_card, topic) for topic in _TOPICS},
    **{command: partial(_operators_card, command) for command in _OPERATORS},
}


def _topic_card(topic: str) -> Card:
    if page := _PAGES.get(topic):
        return page()
    if verb := VERBS.get(topic):
        meaning: list[Part] = [(retold(_WORDS[topic]),)] if topic in _WORDS else []
        return Card(
            verb.name, [*meaning, (say(verb.summary),), (Typed(verb.example),)], _options_of(topic)
        )
    if word := _WORDS.get(topic.removesuffix("s")):
        return Card(retold(word))
    if family := find_family(topic):
        return Card(retold(family.title), _explanation(family.explanation))
    raise _unknown(topic)


def starting_buttons() -> list[Button]:
    return [
        replace(button(say("Try an example"), EXAMPLE, primary=True), once=Once.NO, acts=False),
        Button(say("New evaluation"), "form", acts=False),
        Button(say("Upload a file"), "upload", acts=False),
    ]


def _options_of(name: str) -> list[Line]:
    options = VERBS[name].request.option_names()
    fields = ["tag=" if option == "tags" else f"{option}=" for option in options]
    return [(say("Options: {fields}", fields=" ".join(fields)),)] if fields else []


def _explanation(paragraphs: Sequence[str]) -> list[Part]:
    """The second is the formula."""
    return [
        Code(text) if place == 1 else (text,) for place, text in enumerate(map(say, paragraphs))
    ]


def _unknown(topic: str) -> Exception:
    known = [
        *_TOPICS,
        *_WORDS,
        "words",
        "measures",
        "verbs",
        *VERBS,
        *_OPERATORS,
        *(name.partition("@")[0] for name in examples()),
    ]
    if meant := close_to(topic, known):
        choices = [Choice(word, f"help {word}") for word in meant]
        return Question(
            say("There is no help on {topic}. Did you mean this?", topic=quoted(topic)), choices
        )
    return NotFound(say("There is no help on {topic}.", topic=quoted(topic)), "help")
