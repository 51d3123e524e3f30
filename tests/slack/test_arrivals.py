"""Messages that an assistant sent, a person forwarded or a CI job posted."""

import pytest

from tests.slack.test_messages import PREDICTIONS
from tests.support.alerts import posted

COUNTS = "44.4%, recall 40.0%"


def markup(text):
    return {"type": "mrkdwn", "text": text}


def section(text):
    return {"type": "section", "text": markup(text)}


def rich(*elements):
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}


def forwarded(text, **more):
    return {"is_share": True, "from_url": "https://x", "text": text, **more}


def table(*rows):
    def cell(each):
        return {"type": "raw_text", "text": each} if isinstance(each, str) else each

    return [{"blocks": [{"type": "table", "rows": [[*map(cell, row)] for row in rows]}]}]


def test_an_assistants_signature_is_no_part_of_the_last_id(slack):
    signatures = [
        " *Sent using* <@U0AI|Claude>",
        "\n*Sent using* <@U0AI>",
        "\n\n_Sent using_ <@U0AI|Claude Code>\n",
        " Sent using <@U0AI|ChatGPT>",
        " *Sent using* @Cursor",
        "\n*Sent using Claude*",
        "\nSent using <https://example.com/app|An App>.",
        " *Sent using*",
        "\nSent using",
        " *Sent using* claude",
        "*Sent using* <@U0AI>",
        " *Sent using* &lt;@U0AI&gt;",
    ]
    for number, signature in enumerate(signatures, 1):
        footer = {"type": "context", "elements": [markup(signature.strip())]}
        slack.say(f"s retrieved=a,b relevant=c,a{signature}", bot_id="B3", blocks=[footer])
        assert "precision 50.0%, recall 50.0%" in slack.after(number).text.lower(), signature


def test_a_signature_is_no_part_of_a_slash_command_or_a_mention(slack):
    words = "s retrieved=a,b relevant=c,a *Sent using* <@U0AI>"
    slack.say(words, channel="CMAIN")
    assert "recall 50.0%" in slack.after(1, "CMAIN").text
    assert "recall 50.0%" in slack.command(words).text


def test_a_signature_is_no_note_of_a_file_and_a_note_is_no_signature(slack, evalbot):
    slack.say("s *Sent using* <@U0AI|Claude>", files=[PREDICTIONS])
    slack.after(2)
    slack.say('s 8 10 12 note="Sent using Outlook"')
    slack.after(3)
    assert [evalbot(f"show {n}")["note"] for n in (1, 2)] == [None, "Sent using Outlook"]


POSTS = [
    {"text": "tp=8 fp=10 fn=12 *Sent using* <@U0AI>"},
    {"text": "Build 412 finished in 3m: tp=8 fp=10 fn=12. See <https://ci.example.com/7|the log>"},
    {"text": "Results: tp=8, fp=10, fn=12", "blocks": [section("*Results:* tp=8, fp=10, fn=12")]},
    {"text": "", "blocks": [rich({"type": "text", "text": "8 TP, 10 FP, 12 FN"})]},
    {
        "text": "Build #412 passed",
        "blocks": [
            {"type": "header", "text": {"type": "plain_text", "text": "Nightly"}},
            {"type": "section", "fields": [*map(markup, ("*TP*\n8", "*FP:*\n10", "*FN*: `12`"))]},
            {"type": "context", "elements": [markup("took 3m on main")]},
            {"type": "actions", "elements": [{"type": "button", "value": "fn=99"}]},
        ],
    },
    {"blocks": [section("Nightly"), section("True positives: 8"), section("FP: 10\nFN: 12")]},
    {"text": "Run 7 of 9", "attachments": [{"blocks": [section("tp=8 fp=10 fn=12")]}]},
    {
        "attachments": [
            {
                "title": "Build 412",
                "fields": [
                    {"title": t, "value": v} for t, v in (("TP", 8), ("FP", 10), ("FN", 12))
                ],
            }
        ]
    },
]


def test_the_shortcut_finds_counts_wherever_a_post_has_them(slack, evalbot):
    for post in POSTS:
        assert COUNTS in slack.shortcut(post).text, post
    assert [each["name"] for each in evalbot("suites")["suites"]] == ["CMAIN"]
    assert evalbot("show 5")["note"].startswith("Build #412 passed Nightly")


def test_forwarded_counts_go_where_the_sender_says(slack, evalbot):
    for number, post in enumerate(POSTS, 1):
        slack.say("s note=mine", attachments=[forwarded("") | post])
        assert COUNTS in slack.after(number).text, post
    assert [each["note"] for each in evalbot("history s")["evaluations"]] == ["mine"] * len(POSTS)


def test_forwarded_lists_keep_their_cutoff_and_are_read_once(slack):
    words = "search retrieved=a,b,c relevant=a,c k=2"
    blocks = [{"message": {"blocks": [rich({"type": "text", "text": words})]}}]
    slack.say("", attachments=[forwarded(words, message_blocks=blocks)])
    card = slack.after(1).text
    assert ("search #1" in card, "recall 50.0%" in card) == (True, True)


def test_forwarded_words_are_never_a_verb_and_take_no_command_over(slack, evalbot):
    evalbot("s 1 1 1")
    slack.say("", attachments=[forwarded("delete 1")])
    assert "no file, table or counts" in slack.after(1).text
    slack.say("history s", attachments=[forwarded("tp=8 fp=10 fn=12")])
    assert "s: 1 evaluation" in slack.after(2).text
    slack.say("", attachments=[forwarded("share tp=8 fp=10 fn=12")], channel="CSHARED")
    assert slack.after(1, "CSHARED").post.private


def test_counts_that_have_no_one_reading_are_not_stored(slack, evalbot):
    twice = "Run 1: tp=8 fp=10 fn=12\nRun 2: tp=9 fp=10 fn=11"
    assert "tp is given twice" in slack.shortcut({"text": twice}).text
    for words in (
        "Build 412\n8\nTP\n10\nFP\n12\nFN",
        *(f"Build 412: tp=8 fp=10 fn={fn}" for fn in ("12%", "12k", "12/20", "12 000", "-12")),
    ):
        assert "recall" not in slack.shortcut({"text": words}).text.splitlines()[0]
    assert evalbot("suites")["total"] == 0


@pytest.mark.parametrize(
    ("yes", "no", "positive"),
    [
        ({"name": "white_check_mark", "unicode": "2705"}, {"name": "x", "unicode": "274c"}, "✅"),
        ({"name": "spam"}, {"name": "ham"}, ":spam:"),
    ],
)
def test_a_table_of_emoji_is_scored(slack, yes, no, positive):
    yes, no = (rich({"type": "emoji", **each}) for each in (yes, no))
    rows = [("id", "label", "prediction"), ("a", yes, yes), ("b", yes, no), ("c", no, no)]
    slack.say(f's positive="{positive}"', attachments=table(*rows))
    assert "Precision 100.0%, recall 50.0%" in slack.after(2).text


def test_cells_may_be_numbers_and_zero_is_one(slack):
    numbers = [{"type": "raw_number", "value": each} for each in (8, 0, 12)]
    slack.say("s", attachments=table(("TP", "FP", "FN"), numbers))
    assert "Precision 100.0%, recall 40.0%" in slack.after(1).text


@pytest.mark.parametrize(
    "content",
    [
        b"id,label,prediction\na,,\nb,,\n",
        b"query,tp,fp,fn\n,,,\n,,,\n",
        b"query\tdoc_id\trank\tsystem\n\t\t\t\n\t\t\t\n",
    ],
)
def test_a_file_of_blanks_is_refused_by_name(slack, content):
    slack.say("s", files=[("mine.csv", content)])
    assert slack.after(2).text.startswith("mine.csv")


@pytest.mark.parametrize(
    ("message", "thread"),
    [
        ({"ts": "1.1", "thread_ts": "1.1"}, None),
        ({"ts": "2.2", "thread_ts": "1.1"}, "1.1"),
        ({"ts": "2.2", "thread_ts": "1.1", "subtype": "thread_broadcast"}, None),
    ],
)
def test_the_shortcut_answers_in_a_thread_only_if_it_must_be_open(slack, message, thread):
    answer = slack.shortcut({"text": "tp=8 fp=10 fn=12", **message}).message()
    assert answer.post.body.get("thread_ts") == thread


def test_a_click_on_an_alert_that_has_replies_is_answered_in_the_channel(slack, evalbot):
    evalbot("s 80 20 20")
    slack.command("watch s min=recall:0.7").message()
    evalbot("s 75 20 35")
    posted(slack)
    evalbot("s 75 20 36")
    alert, reply = posted(slack)
    assert reply.post.body["thread_ts"] == alert.post.ts
    assert "thread_ts" not in alert.click("Trend").message().post.body


def test_a_file_that_is_out_of_reach_says_to_invite_the_bot(slack):
    hidden = slack.shared_file(*PREDICTIONS)
    del slack.files[hidden["id"]]
    assert "/invite @evalbot" in slack.shortcut({"files": [hidden]}).message(2).text
    slack.faults["files.info"].append("file_not_found")
    for access in ("check_file_info", "access_denied"):
        stub = {"id": "F0", "file_access": access}
        assert "/invite @evalbot" in slack.shortcut({"files": [stub]}).text


def test_an_answer_that_its_channel_cannot_have_says_to_invite_the_bot(slack):
    opened = slack.command("upload s", channel="COTHER")
    slack.expire_response_urls()
    slack.submit(opened, files=[PREDICTIONS])
    card = slack.after(2).text
    assert ("recall 50.0%" in card, "/invite @evalbot" in card) == (True, True)
