"""What a comparison says of each measure, case and slice. The figures are worked out by hand."""

import pytest
from scipy import stats

from bot.cases.comparing import case_changes, measure_changes
from bot.cases.from_run import from_run
from bot.cases.pairing import pair
from bot.cases.sides import Sides, Unpaired
from bot.cases.slices import slice_changes, worst_slices
from bot.metrics.direction import Directions
from bot.values.scores import Conventions, QueryScores
from bot.values.slices import Slice
from tests.support.cases import flagged, items, table

USUAL = Directions()


def changed(before, after, by):
    paired = pair(before, after)
    return case_changes(Sides(before, after, paired), paired, by, USUAL)


def run(ranks, values, answered=(True, True)):
    """Of two queries. The first found relevant documents at these ranks."""
    scores = QueryScores(["q1", "q2"], answered, [ranks, {}], {"nDCG@10": values})
    return from_run(scores, lambda: {"q1": dict.fromkeys("abcde", 1), "q2": {}}, Conventions())


def test_a_query_names_the_documents_that_left_entered_or_sank_within_the_cutoff():
    before = run({"a": 1, "b": 2, "c": 3, "d": 11, "e": 12}, [0.7, 0])
    after = run({"c": 3, "b": 5, "d": 10, "a": 11}, [0.4, 0])
    [query] = changed(before, after, "nDCG@10").losers
    assert (query.lost, query.gained, query.demoted) == (("a",), ("d",), ("b",))


def test_a_query_that_lost_all_its_results_is_named_as_answered_only_before():
    found = changed(run({}, [0, 1]), run({}, [0, 0], answered=(True, False)), "nDCG@10")
    assert (found.only_before, found.only_after) == (("q2",), ())


def test_an_item_with_trials_shows_its_own_text_and_how_often_it_got_each_answer():
    more = {"ids": "aaabbb", "trials": "123123", "texts": ["first"] * 3 + ["second"] * 3}
    before, after = (items([1] * 6, each, **more) for each in ([1] * 6, [1, 1, 1, 0, 0, 1]))
    [item] = changed(before, after, "recall").losers
    assert (item.text, item.before, item.after) == ("second", "1", "0 (2×), 1 (1×)")


def test_each_case_is_a_win_a_tie_or_a_loss():
    before, after = table(AP=[0, 0, 1, 1]), table(AP=[1, 1, 1, 0])
    change = measure_changes(Sides(before, after, pair(before, after)), ["AP"])["AP"]
    assert (change.wins, change.ties, change.losses) == (2, 1, 1)


def test_two_samples_are_compared_in_a_slice_by_each_ones_own_cases():
    before = table(slices={"eu": [0, 1]}, AP=[1, 0.5, 0])
    after = table(slices={"eu": [2]}, AP=[1, 1, 0.25])
    change = measure_changes(Sides(before, after, None).within(Slice("eu")), ["AP"])["AP"]
    assert (change.before, change.after, change.wins) == (0.75, 0.25, None)


def test_a_class_is_compared_on_every_item_since_any_can_be_mistaken_for_it():
    before, after = flagged(2, 0, 0, 2), flagged(2, 0, 2, 0)
    sides = Sides(before, after, pair(before, after)).within(Slice("1", is_class=True))
    assert sides.paired.values("precision") == (1, 0.5)


def test_a_slice_that_one_sample_lacks_or_has_no_value_in_is_left_out():
    before = items([1, 1, 1], [1, 1, 1], segments="xxy")
    after = items([1, 1, 1, 1], [1, 1, 0, 1], segments="xxyz")
    found = slice_changes(Unpaired(before, after), "precision", USUAL)
    assert [each.name for each in found] == ["x"]


def test_a_slice_that_a_second_measure_finds_has_its_p_corrected_for_both():
    after = [0.5, 0.4, 0.7, 0.2, 0.6, 0.3]
    before = table(slices={"x": range(6)}, AP=[1] * 6, RR=[1] * 6)
    [worst] = worst_slices(pair(before, table(AP=[1] * 6, RR=after)), ["AP", "RR"], USUAL)
    assert worst.p == pytest.approx(2 * stats.ttest_1samp(after, 1).pvalue)


def test_a_row_of_counts_is_worse_by_its_own_rate():
    before, after = (table(counts={"tp": [2, tp], "fn": [0, 2 - tp]}) for tp in (2, 1))
    [case] = changed(before, after, "recall").losers
    assert (case.query, case.before, case.after) == ("1", 1, 0.5)


def test_an_item_keeps_its_id_when_the_newer_file_has_none():
    before, after = items([1, 1], [1, 1], ids="ab"), items([1, 1], [1, 0], ids=None)
    assert [each.item for each in changed(before, after, "recall").losers] == ["b"]


def test_a_measure_that_one_sample_lacks_has_no_like_for_like_level():
    change = measure_changes(Sides(flagged(0, 2), flagged(1, 0, 1), None), ["precision"])[
        "precision"
    ]
    assert (change.after, change.shared_after) == (0.5, None)


def test_a_case_whose_latency_rose_is_a_loser():
    found = changed(table(latency=[10, 10, 10]), table(latency=[20, 30, 5]), "latency")
    assert (found.worse, found.better) == (2, 1)


def test_only_cases_that_had_a_score_are_said_to_lack_it():
    before, after = table(AP=[1, 1, None]), table(AP=[1, None, None])
    assert measure_changes(Sides(before, after, pair(before, after)), ["AP"])["AP"].lacking == 1


def test_only_a_slice_that_clearly_fell_is_worse_and_it_comes_before_a_larger_unclear_fall():
    clear, unclear, better = [0.4, 0.39, 0.41] * 2, [0, 0.9, 0, 0.8, 0, 0.1], [0.9, 0.8, 1] * 2
    assert stats.ttest_1samp(unclear, 0.5).pvalue > 0.05
    slices = {"clear": range(6), "unclear": range(6, 12), "better": range(12, 18)}
    paired = pair(table(slices=slices, AP=[0.5] * 18), table(AP=clear + unclear + better))
    assert [(each.name, each.worse) for each in slice_changes(paired, "AP", USUAL)] == [
        ("clear", True),
        ("unclear", False),
        ("better", False),
    ]


@pytest.mark.parametrize(("others", "held"), [(129, True), (130, False)])
def test_the_other_cases_held_if_they_moved_under_a_hundredth_of_their_scale(others, held):
    before = table(slices={"eu": range(6)}, latency=[128] * 12)
    after = table(latency=[200, 210] * 3 + [others] * 6)
    [eu] = slice_changes(pair(before, after), "latency", USUAL)
    assert eu.others_held is held


@pytest.mark.parametrize(
    ("before", "after", "taker"), [("aaaaa", "abbcc", None), ("aaccc", "bbccc", "b")]
)
def test_a_class_is_named_if_it_took_over_half_of_what_another_newly_lost(before, after, taker):
    paired = pair(*(items("aaaaabc", each + "bc", positive=None) for each in (before, after)))
    found = {each.name: each.mostly_to for each in slice_changes(paired, "accuracy", USUAL)}
    assert found["a"] == taker
