"""The rules for verdicts, as a team meets them. docs/verdicts.md has their numbers."""

import datetime as dt
from functools import partial
from pathlib import Path

import pytest

from tests.support.alerts import posted
from tests.support.forms import FORMS, as_a_table, as_predictions
from tests.support.runs import files, judgments, run

every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
own_cases = pytest.mark.parametrize("form", [as_a_table, as_predictions])


def day(number):
    return dt.date(2026, 1, 5) + dt.timedelta(days=number)


def scored(form, right, cases=range(100), broken=()):
    """So many of each hundred are right."""
    night = {case: case * 37 % 100 < right and case not in broken for case in cases}
    return form(night, lambda case: "vip" if case < 4 else "rest")


def nights(evalbot, words, numbers):
    return [evalbot(f"s {words()} date={day(number)}") for number in numbers][-1]


def save(header, rows):
    Path("p.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return "predictions=p.csv"


@own_cases
def test_1_a_window_of_traffic_is_asked_about_and_then_judged_on_its_new_cases(evalbot, form):
    def window(last):
        cases = range(100 * last, 100 * last + 700)
        broken = [case for case in cases if case >= 1500 and case % 3 == 0]
        return evalbot(f"s {scored(form, 91, cases, broken)} date={day(last)}")["drift"]

    assert [window(last)["state"] for last in range(9)][-1] == "steady"
    assert [(each["state"], each["asks_traffic"]) for each in map(window, (9, 10))] == [
        ("learning", True)
    ] * 2
    assert evalbot("suites")["suites"][0]["needs_attention"]
    assert "traffic=yes" in evalbot("gate s", status=1)["reasons"][0]
    assert evalbot("configure s traffic=yes")["traffic"]
    found = evalbot("why s")
    assert (found["state"], found["onset"], found["usual"]) == ("dropped", 10, pytest.approx(0.91))
    evalbot("configure s traffic=no")
    assert evalbot("why s")["state"] == "steady"


def test_1_the_watchers_are_asked_once_and_a_button_answers(slack, evalbot):
    nights(evalbot, partial(scored, as_predictions, 90), range(8))
    slack.command("watch s").message()
    harder = partial(scored, as_predictions, 90, range(1, 120), range(100, 120))
    nights(evalbot, harder, (8, 9))
    [question] = posted(slack)
    assert "test set" in question.text
    question.click("It is a test set").message()
    assert evalbot("why s")["state"] == "steady"
    slack.command("undo").message()
    assert evalbot("show 10")["drift"]["asks_traffic"]


def reviewed(number, is_pending):
    """Of 200 items, 50 are positive, and 32 of those and 8 others are flagged."""
    rows = []
    for item in range(200):
        actual, flagged = item < 50, item < 32 or 50 <= item < 58
        label = "pending" if is_pending(item, flagged) else int(actual)
        rows.append((f"{number}-{item}", label, int(flagged)))
    return save("id,y_true,y_pred", rows)


@pytest.mark.parametrize("is_dated", [True, False])
def test_1_a_day_that_is_sent_again_replaces_its_earlier_copy(database, evalbot, is_dated):
    for number in range(3):
        evalbot(f"s {reviewed(number, lambda item, _: item % 2)} date={day(number)}")
    again = evalbot(f"s {reviewed(1, lambda *_: False)} {f'date={day(1)}' * is_dated}")
    assert (again["replaces"], again["at"][:10], again["items"]) == (2, str(day(1)), 200)
    assert [each["id"] for each in evalbot("history s")["evaluations"]] == [3, 4, 1]
    evalbot("undo")
    assert [each["id"] for each in evalbot("history s")["evaluations"]] == [3, 2, 1]


def test_1_nothing_else_is_replaced(evalbot):
    some = partial(reviewed, is_pending=lambda item, _: item == 199)
    for number in range(3):  # A test set, with one label that never comes.
        assert evalbot(f"s {some(0)} date={day(number)}")["replaces"] is None
    for batch in range(3):  # Other traffic of the same day.
        assert evalbot(f"traffic {some(batch)} date={day(0)} traffic=yes")["replaces"] is None


def test_1_labels_that_came_first_for_flagged_items_do_not_inflate_recall(evalbot):
    found = evalbot(f"s {reviewed(0, lambda item, flagged: not flagged and item % 8)}")
    # 3 of the 20 labelled among 160 unflagged are positive, and so stand for 24.
    assert found["measures"]["recall"] == pytest.approx(32 / (32 + 24), abs=0.02)
    assert "weighted up" in str(found["warnings"])
    found = evalbot(f"s {reviewed(1, lambda _, flagged: not flagged)}")
    assert (found["measures"]["precision"], found["measures"]["recall"]) == (0.8, None)


def test_2_a_day_without_the_rare_class_stays_in_its_series(evalbot):
    first = evalbot(
        f"two {save('y_true,y_pred', [('fraud', 'fraud'), ('ok', 'ok')])} positive=fraud"
    )
    quiet = evalbot(f"two {save('y_true,y_pred', [('ok', 'ok')] * 3)}")
    assert (quiet["series"], quiet["counts"]["tn"]) == (first["series"], 3)
    first = evalbot(f"three {save('y_true,y_pred', zip('abc', 'abc', strict=True))}")
    evalbot("three predictions=p.csv positive=a")
    quiet = evalbot(f"three {save('y_true,y_pred', zip('ab', 'ab', strict=True))}")
    assert (quiet["series"], quiet["measures"]["precision"]) == (first["series"], 1)
    assert evalbot("configure three")["classes"] == [*"abc"]


@pytest.mark.parametrize("header", ["id,y_true,score", "id,y_true,score,y_pred"])
def test_2_a_night_whose_scores_are_inverted_is_a_drop(evalbot, header):
    def night(turn):
        rows = [(n, n % 2, turn(0.1 + n % 2 * 0.7 + n / 1000), n % 2) for n in range(100)]
        return save(header, [row[: header.count(",") + 1] for row in rows])

    nights(evalbot, partial(night, float), range(3))
    found = evalbot(f"s {night(lambda score: 1 - score)}")
    assert (found["measures"]["roc_auc"], found["drift"]["state"]) == (0, "dropped")


@every_form
def test_3_a_baseline_does_not_hide_a_gain_since_and_accept_pins_nothing(evalbot, form):
    nights(evalbot, partial(scored, form, 70), range(10))
    evalbot("baseline 10")
    nights(evalbot, partial(scored, form, 90), (10, 11))
    gate = evalbot(f"gate s {scored(form, 70)} tag=pr-1", status=1)
    assert (gate["reference"], gate["baseline"], [*gate["limits"].values()]) == (12, 10, [0.01])
    assert "#10, which is" in evalbot.run("status s")
    assert evalbot("gate 13 against=10")["baseline"] is None

    assert evalbot("accept 13")["kind"] == "accepted"
    assert evalbot("gate 13")["passed"]
    assert evalbot(f"gate s {scored(form, 70)} tag=pr-1")["passed"]
    evalbot(f"gate s {scored(form, 60)} tag=pr-1", status=1)
    evalbot(f"gate s {scored(form, 70)} tag=pr-2", status=1)
    evalbot("accept 13 undo=yes")
    evalbot(f"gate s {scored(form, 70)} tag=pr-1", status=1)


def test_3_accept_ends_a_drop_and_makes_a_failed_night_the_reference(evalbot):
    nights(evalbot, lambda: "800 100 200", range(8))
    evalbot("s 600 100 400")
    assert "before the drop" in evalbot.refusal("accept 3")
    evalbot("accept 9")
    assert (evalbot("why s")["state"], evalbot("why s")["baseline"]) == ("steady", None)
    assert evalbot("gate s 500 100 500", status=1)["reference"] == 9
    evalbot("accept 10")
    assert evalbot("gate s 500 100 500")["reference"] == 10


def test_3_another_k_does_not_make_a_dropped_level_the_usual(evalbot):
    nights(evalbot, partial(files, run=run(), judgments=judgments()), range(8))
    evalbot(f"s {files(run=run(hurt=6))}")
    evalbot("configure s k=3")
    evalbot("s run=run.json")
    assert "from before a drop" in evalbot("gate s run=run.json tag=pr-1", status=1)["reasons"][0]
    assert evalbot(f"gate s {files(run=run())} tag=pr-2")["passed"]
    evalbot("accept 10")
    assert evalbot(f"gate s {files(run=run(hurt=6))} tag=pr-1")["passed"]


def test_3_a_suites_gate_fails_while_another_of_its_series_is_in_a_drop(evalbot):
    for number in range(9):
        evalbot(f"s 800 100 200 date={day(number)}")
        evalbot(f"s {800 if number < 8 else 500} 100 200 tag=prod date={day(number)}")
    evalbot(f"s 800 100 200 date={day(9)}")
    assert "tag prod" in evalbot("gate s", status=1)["reasons"][0]


@own_cases
def test_4_nights_that_retire_cases_do_not_excuse_a_build_that_leaves_many_out(evalbot, form):
    for number in range(3):
        evalbot(f"s {scored(form, 80, range(number, 100))} date={day(number)}")
    assert (
        "broken"
        in evalbot(f"gate s {scored(form, 100, range(40, 100))} tag=a", status=1)["reasons"][0]
    )
    assert evalbot("gate 3")["passed"]


@every_form
def test_7_a_slice_of_four_that_breaks_as_a_case_is_added_fails_and_drops(evalbot, form):
    nights(evalbot, partial(scored, form, 100, range(1000)), range(3))
    broken = scored(form, 100, range(1001), broken=range(4))
    assert "In vip (4 of" in evalbot(f"gate s {broken} tag=pr-1", status=1)["reasons"][0]
    drift = evalbot(f"s {broken}")["drift"]
    assert (drift["state"], drift["slice"]) == ("dropped", "vip")


def test_one_bad_night_long_ago_does_not_silence_the_next(evalbot):
    found = [8000, 8010, 7990] * 3
    for number, tp in enumerate([*found, 5000, *found, *found, *found, 5000]):
        drift = evalbot(f"s {tp} 1000 {10_000 - tp} date={day(number)}")["drift"]
    assert drift["state"] == "dropped"


def test_a_collapse_on_a_saturday_is_not_blamed_on_thursday(evalbot):
    for number, tp in enumerate([800, 805, 795, 802, 798, 803, 796, 799, 400], -3):
        drift = evalbot(f"s {tp} 100 {1000 - tp} date={day(number)}")["drift"]
    assert (day(number).weekday(), drift["onset"]) == (5, 9)


@every_form
def test_a_second_evaluation_that_compare_calls_worse_has_dropped(evalbot, form):
    evalbot(f"s {scored(form, 100, range(30))}")
    found = evalbot(f"s {scored(form, 100, range(30), broken=range(10, 19))}")
    assert (evalbot("compare s")["verdict"], found["drift"]["state"]) == ("worse", "dropped")


def test_a_table_of_a_teams_own_scores_has_a_trend(evalbot):
    nights(evalbot, partial(scored, as_a_table, 80), range(21))
    points = evalbot("trend s all by=week")["points"]
    assert [(each["evaluations"], each["measures"]["passed"]) for each in points] == [
        (7, pytest.approx(0.8))
    ] * 3


def test_a_night_whose_judgments_were_cut_short_is_not_steady(evalbot):
    nights(evalbot, partial(files, run=run(), judgments=judgments()), range(8))
    cut_short = partial(files, run=run(hurt=0), judgments=judgments(queries=["q8", "q9"]))
    assert nights(evalbot, cut_short, (8, 9))["drift"]["state"] == "learning"
    assert evalbot("suites")["suites"][0]["needs_attention"]


def test_blanks_that_creep_in_are_not_steady(evalbot):
    def night(blanks):
        rows = [[f"q{case}", "" if case < blanks else int(case % 10 < 9)] for case in range(100)]
        return save("id,passed", rows).replace("predictions", "cases") + " scores=passed:higher"

    states = [
        evalbot(f"s {night(max(0, number - 7) * 4)} date={day(number)}")["drift"]["state"]
        for number in range(12)
    ]
    assert states[7:] == ["steady", "steady", "steady", "learning", "learning"]


def test_a_stray_third_class_does_not_end_a_drop(evalbot):
    def night(wrong, *more):
        rows = [[case, case % 2, case % 2 ^ (case < wrong)] for case in range(200)]
        return save("id,y_true,y_pred", [*rows, *more])

    nights(evalbot, partial(night, 20), range(8))
    assert evalbot(f"s {night(80, [200, 2, 2])}")["drift"]["state"] == "dropped"


@pytest.mark.parametrize("odd", ["tp=990 fp=10 fn=10", "tp=8 fp=10 fn=12"])
def test_one_lucky_night_or_a_toy_is_no_noise(evalbot, odd):
    for number in range(12):
        usual = f"tp={700 + number % 2} fp=100 fn={300 - number % 2}"
        evalbot(f"s {odd if number == 3 else usual} date={day(number)}")
    assert evalbot("gate s tp=600 fp=100 fn=400 tag=pr-1", status=1)["limits"]["recall"] == 0.01


def test_renaming_the_documents_does_not_erase_a_drop(evalbot):
    def renamed(lists):
        return {query: [f"new-{each}" for each in names] for query, names in lists.items()}

    nights(evalbot, partial(files, run=run(), judgments=judgments()), range(8))
    worse = files(run=renamed(run(hurt=6)), judgments=renamed(judgments()))
    assert evalbot(f"s {worse}")["drift"]["state"] == "dropped"


def test_new_traffic_is_not_put_down_to_the_labels(evalbot):
    for last in range(10):
        cases = range(100 * last, 100 * last + 300)
        window = scored(as_predictions, 91, cases, broken=range(1100, 1200, 2))
        evalbot(f"s {window} date={day(last)}")
    evalbot("configure s traffic=yes")
    found = evalbot("why s")
    assert (found["state"], found["judgments_changed_at"]) == ("dropped", [])


def test_recall_that_is_unknown_passes_no_gate(evalbot):
    def traffic(first, label_of):
        cases = range(first, first + 300)
        return save("id,y_true,y_pred", [[case, label_of(case), case % 2] for case in cases])

    evalbot(f"s {traffic(0, lambda case: int(case % 4 > 0))} traffic=yes")
    only_flagged = traffic(300, lambda case: 1 if case % 2 else "pending")
    reasons = evalbot(f"gate s {only_flagged} tag=pr-1", status=1)["reasons"]
    assert reasons == ["recall can't be compared with #1."]


def test_a_tagger_gains_nothing_by_leaving_out_the_sentences_where_it_invents(evalbot):
    def tagged(sentences):
        rows = [
            [each, "O" if each < 9 else "B-PER", "O" if each < 9 else "B-PER"] for each in sentences
        ]
        return save("sentence_id,true_tag,pred_tag", rows)

    evalbot(f"s {tagged(range(100))}")
    found = evalbot(f"gate s {tagged(range(9, 100))} tag=pr-1", status=1)
    assert "precision has no worst value" in found["reasons"][0]


def test_false_entities_do_not_change_where_a_text_is_cut_into_cases(evalbot):
    def text(invented):
        true = ["B-PER" if token % 7 == 0 else "O" for token in range(700)]
        called = ["I-LOC" if token in invented else tag for token, tag in enumerate(true)]
        return save("y_true,y_pred", zip(true, called, strict=True))

    evalbot(f"s {text(())}")
    assert evalbot(f"s {text((19, 20, 39, 40))}")["counts"]["fp"] == 2
    assert evalbot("compare s")["measures"]["precision"]["system"] == pytest.approx(100 / 102 - 1)


def test_a_limit_that_a_teams_own_rate_could_never_pass_fails(evalbot):
    evalbot(f"s {scored(as_a_table, 90)}")
    found = evalbot(f"gate s {scored(as_a_table, 10)} tag=pr-1 max_drop=2", status=1)
    assert "max_drop=2%" in found["reasons"][0]


def test_a_segment_that_is_named_like_a_class_leaves_the_class_its_scores(evalbot):
    rows = [["a", "a", "b"], ["b", "b", "b"], ["b", "a", "c"], ["c", "c", "c"]]
    slices = evalbot(f"s {save('y_true,y_pred,segment', rows)}")["slices"]
    assert (slices["b"]["measures"]["recall"], slices["b (segment)"]["measures"]["recall"]) == (
        0.5,
        1,
    )
