"""Help, by example. Verbs and measures explain themselves, from where they are defined."""

from bot.cards.card import Bold, Card, Code, Line, Part, Typed, button
from bot.commands.requests import VERBS, Help
from bot.commands.typos import close_to
from bot.errors import Choice, NotFound, Question
from bot.metrics.measures import examples, find_family
from bot.phrases import quoted


def _examples(pairs: dict[str, str]) -> list[Line]:
    return [(Typed(command), f"  {what}") for command, what in pairs.items()]


_START = {
    "tp=8 fp=10 fn=12": "from counts; tn=70 adds accuracy",
    "search retrieved=d1,d2,d3 relevant=d1,d4": "from ID lists, kept in a suite named search",
    "upload search": "a whole run, from files (in Slack; see help files)",
    "trend search 30d": "how it moved",
    "compare search": "is the last change real?",
    "why search": "did it drop, where, and was it the labels?",
    "share trend search": "post it to the Slack channel",
    "watch search": "tell the Slack channel when it drops",
}
_TOPICS = {
    "counts": {
        "tp=8 fp=10 fn=12 tn=70": "TP: retrieved and relevant. FP: wrong. FN: missed. TN: the rest",
        "hits=8 retrieved=18 relevant=20": "the sizes of two lists, and how many are in both",
        "tp=8 fp=10 fn=12 total=100": "TN is what is left of the total",
        "sklearn [[70 10] [12 8]]": "scikit-learn's confusion matrix",
        "y_true=[0,1,0,1] y_pred=[1,1,1,0]": "a class for each item",
    },
    "lists": {
        "retrieved=d1,d2,d3 relevant=d1,d4": "best result first; IDs must match exactly",
        "retrieved=d1,d2,d3 relevant=d1,d4 k=2 total=1000": "count the top 2, of 1,000 documents",
        'retrieved=d1,d2 relevant={"d1":3,"d4":1} level=2': "with grades, relevant from 2 up",
        "search query=q7 retrieved=d1,d2,d3": "against the suite's saved judgments",
    },
    "files": {
        "upload search": "in Slack: a form for a run, judgments or predictions",
        "search run=bm25.run judgments=qrels.txt": "in a terminal; the judgments are kept",
        "search run=splade.run tag=splade": "another run, against the kept judgments",
        "spam predictions=test.csv positive=spam": "a classifier: y_true, y_pred and maybe score",
    },
    "options": {
        '8 10 12 note="new ranker" commit=9fceb02': "say what changed; link= takes a URL",
        "8 10 12 date=2026-12-01": "when it was measured",
        "8 10 12 tag=splade": "a variant, kept apart so that it raises no alarm",
        "8 10 12 measures=F2": "the measures that the suite is judged on",
        "8 10 12 save=no": "only the numbers",
    },
}


def help_card(request: Help) -> Card:
    topic = (request.topic or "").lower()
    if not topic:
        topics = [*_TOPICS, "measures", "verbs"]
        return Card(
            "Precision is how useful the results are. Recall is how complete they are.",
            _examples(_START),
            [(f"More: help {', '.join(topics)}, or any verb or measure",)],
            [button(topic.capitalize(), Help(topic)) for topic in topics],
        )
    if topic in _TOPICS:
        return Card(topic.capitalize(), _examples(_TOPICS[topic]))
    if topic == "verbs":
        return Card("Verbs", [(Bold(f"{v.name}: "), v.summary) for v in VERBS.values()])
    if topic == "measures":
        families = {name: find_family(name) for name in examples()}
        lines = [(Bold(f"{name}: "), family.title) for name, family in families.items() if family]
        return Card("Measures", lines, [("For the formula: ", Typed("help nDCG"))])
    if verb := VERBS.get(topic):
        return Card(verb.name, [(verb.summary,), (Typed(verb.example),)], _options_of(topic))
    if family := find_family(topic):
        return Card(family.title, _explanation(family.explanation))
    raise _unknown(topic)


def _options_of(name: str) -> list[Line]:
    fields = [
        f"{'tag' if field == 'tags' else field}=" for field in VERBS[name].request.option_names()
    ]
    return [(f"Options: {' '.join(fields)}",)] if fields else []


def _explanation(docstring: str) -> list[Part]:
    """Its second paragraph is the formula."""
    paragraphs = [" ".join(paragraph.split()) for paragraph in docstring.split("\n\n")]
    return [Code(text) if place == 1 else (text,) for place, text in enumerate(paragraphs)]


def _unknown(topic: str) -> Exception:
    known = [
        *_TOPICS,
        "measures",
        "verbs",
        *VERBS,
        *(name.partition("@")[0] for name in examples()),
    ]
    if meant := close_to(topic, known):
        choices = [Choice(word, f"help {word}") for word in meant]
        return Question(f"There is no help on {quoted(topic)}. Did you mean this?", choices)
    return NotFound(f"There is no help on {quoted(topic)}.", "help")
