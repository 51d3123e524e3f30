"""Tables of cases against scikit-learn and seqeval, and through every verb that judges."""

import random
from pathlib import Path

import pytest
from scipy import stats
from seqeval import metrics as seqeval
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

RATES = ("precision", "recall", "f1")
seeds = pytest.mark.parametrize("seed", range(6))


def save(name, header, rows):
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


def rates(measures):
    return pytest.approx([measures[name] for name in RATES])


def sklearn_rates(*columns, **options):
    return list(precision_recall_fscore_support(*columns, zero_division=0, **options)[:3])


@seeds
def test_entities_are_scored_as_by_seqeval(evalbot, seed):
    chance = random.Random(seed)
    tags = [
        "O",
        "O",
        *(f"{role}-{kind}" for role in "BIES"[: 2 + seed % 3] for kind in ("PER", "LOC")),
    ]
    true = [chance.choices(tags, k=chance.randint(1, 9)) for _ in range(40)]
    guessed = [[t if chance.random() < 0.8 else chance.choice(tags) for t in each] for each in true]
    sentences = list(enumerate(zip(true, guessed, strict=True)))
    tokens = [(n, *pair) for n, each in sentences for pair in zip(*each, strict=True)]
    save("tokens.csv", "sentence_id,y_true,y_pred", tokens)
    save("lines.csv", "y_true,y_pred", [map(" ".join, each) for _, each in sentences])
    scorers = seqeval.precision_score, seqeval.recall_score, seqeval.f1_score
    for file in ("tokens.csv", "lines.csv"):
        found = evalbot(f"predictions={file} save=no")
        assert [score(true, guessed) for score in scorers] == rates(found["measures"])
        assert [score(true, guessed, average="macro") for score in scorers] == rates(found["macro"])


@seeds
def test_several_labels_are_scored_as_by_scikit_learn(evalbot, seed):
    chance = random.Random(seed)
    true = [chance.sample("abcd", chance.randrange(4)) for _ in range(30)]
    guessed = [chance.sample("bcde", chance.randrange(4)) for _ in range(30)]
    columns = [
        MultiLabelBinarizer(classes=[*"abcde"]).fit_transform(each) for each in (true, guessed)
    ]
    rows = [(n, *map("|".join, pair)) for n, pair in enumerate(zip(true, guessed, strict=True))]
    save("p.csv", "id,y_true,y_pred", rows)
    typed = [f"y_true={columns[0].tolist()}", f"y_pred={columns[1].tolist()}"]
    for words in (["predictions=p.csv"], typed):
        found = evalbot([*words, "save=no"])
        assert sklearn_rates(*columns, average="macro") == rates(found["measures"])
        assert sklearn_rates(*columns, average="micro") == rates(found["micro"])


@seeds
def test_weights_count_as_in_scikit_learn(evalbot, seed):
    chance, classes = random.Random(seed), 2 + seed % 3
    rows = [
        (chance.randrange(classes), chance.randrange(classes), chance.choice([1, 2.5, 10]))
        for _ in range(50)
    ]
    save("p.csv", "y_true,y_pred,sample_weight", rows)
    true, guessed, weights = zip(*rows, strict=True)
    found = evalbot("predictions=p.csv save=no")
    average = "binary" if classes == 2 else "macro"
    assert sklearn_rates(true, guessed, average=average, sample_weight=weights) == rates(
        found["measures"]
    )
    assert found["measures"]["accuracy"] == pytest.approx(
        accuracy_score(true, guessed, sample_weight=weights)
    )
    save("p.csv", "y_true,y_pred,sample_weight", [(*row[:2], 1000 * row[2]) for row in rows])
    larger = evalbot("predictions=p.csv save=no")
    assert larger["intervals"]["recall"] == pytest.approx(found["intervals"]["recall"], abs=1e-5)


def test_repeating_a_trial_makes_no_difference_surer(evalbot):
    for name, missed in (("a.csv", 2), ("b.csv", 5)):
        rows = [(seed, n % 2, n % 2 * (n >= 2 * missed)) for seed in range(9) for n in range(60)]
        save(name, "seed,y_true,y_pred", rows)
        found = evalbot(f"s predictions={name}")
    assert (found["trials"], found["queries"], found["measures"]["recall"]) == (
        9,
        60,
        pytest.approx(25 / 30),
    )
    assert evalbot("compare 1 2")["verdict"] == "unclear"


def answers(name, broken=(), cases=range(60)):
    rows = [
        (f"q{n}", "billing" if n < 20 else "other", n % 10 > 0 and n not in broken) for n in cases
    ]
    save(name, "question,category,passed", rows)


def test_own_scores_are_paired_sliced_and_gated(evalbot):
    answers("good.csv")
    answers("bad.csv", broken=range(12))
    answers("hidden.csv", cases=range(12, 60))
    assert evalbot("s cases=good.csv scores=passed:higher")["slices"]["billing"]["size"] == 20
    assert evalbot("gate s cases=good.csv tag=pr-1")["passed"]
    assert not evalbot("gate s cases=bad.csv tag=pr-2", status=1)["passed"]
    assert "12 cases of #1 are missing" in str(
        evalbot("gate s cases=hidden.csv tag=pr-3", status=1)
    )
    found = evalbot("compare 1 3")
    old = [n % 10 > 0 for n in range(60)]
    new = [right and n >= 12 for n, right in enumerate(old)]
    assert found["verdict"] == "worse"
    assert found["measures"]["passed"]["p"] == pytest.approx(
        stats.ttest_rel([*map(int, new)], [*map(int, old)]).pvalue
    )
    assert [each["slice"] for each in found["slices"] if each["worse"]] == ["billing"]


def test_added_cases_are_no_change_and_other_cases_are_another_sample(evalbot):
    answers("a.csv")
    answers("more.csv", broken=range(60, 90), cases=range(90))
    answers("other.csv", broken=range(100, 130), cases=range(100, 160))
    for name in ("a", "more", "other"):
        evalbot(f"s cases={name}.csv scores=passed:higher")
    assert evalbot("show 2")["drift"]["state"] != "dropped"
    assert evalbot("compare 1 2")["measures"]["passed"]["p"] == 1
    old = [int(n % 10 > 0) for n in range(60)]
    new = [right * (n >= 30) for n, right in enumerate(old)]
    found = evalbot("compare 1 3")
    assert found["measures"]["passed"]["p"] == pytest.approx(
        stats.ttest_ind(old, new, equal_var=False).pvalue
    )


def tagged(name, cut=()):
    rows = [
        (n, "news" if n < 30 else "chat", true, "O" if n in cut and true == "I-PER" else true)
        for n in range(90)
        for true in ("B-PER", "I-PER", "O", "B-LOC")
    ]
    save(name, "sentence_id,segment,y_true,y_pred", rows)


def test_a_tagger_that_cuts_names_short_drops_and_every_card_shows_it(evalbot):
    tagged("good.csv", cut=[80])
    tagged("bad.csv", cut=[*range(20), 80])
    for day in range(1, 10):
        evalbot(f"s predictions=good.csv date=2026-01-0{day}")
    found = evalbot("s predictions=bad.csv date=2026-01-10")
    assert found["drift"]["state"] == "dropped"
    assert found["slices"]["news"]["measures"]["recall"] == pytest.approx(40 / 60)
    compared = evalbot("compare 9 10")
    assert compared["measures"]["recall"]["losses"] == 20
    assert compared["slices"][0]["after"] == pytest.approx(40 / 60)
    assert {each["query"] for each in evalbot("why s")["queries"]} <= {*map(str, range(20))}
    assert not any(each["missed"] for each in evalbot("queries 10")["queries"])
    for words in (
        "why s",
        "compare 9 10 slice=news",
        "show 10 slice=news",
        "queries 10 sort=change",
        "trend s all",
        "trend s all rescore=yes",
        "trend s all slice=news",
        "leaderboard s",
        "history s",
        "status s",
        "export s",
        "configure s measures=f1",
    ):
        assert evalbot.run(f"{words} --details")
        assert evalbot.status == 0, words
    for words in ("curve 10", "judge s", "adopt 10"):
        assert evalbot.refusal(words)


def test_a_segment_that_falls_fails_the_gate_though_the_whole_holds(evalbot):
    def flagged(name, missed):
        rows = [
            (n, "eu" if n < 200 else "us", n % 2, n % 2 * (n not in missed)) for n in range(2000)
        ]
        save(name, "id,segment,y_true,y_pred", rows)

    flagged("good.csv", range(200, 240))
    flagged("bad.csv", range(40))
    for day in range(1, 5):
        evalbot(f"s predictions=good.csv date=2026-01-0{day}")
    result = evalbot("gate s predictions=bad.csv max_drop=0.02 tag=pr-1", status=1)
    assert "In eu" in str(result["checks"])
    assert evalbot("show 5 slice=eu")["measures"]["recall"] == 0.8
    drift = evalbot("s predictions=bad.csv")["drift"]
    assert (drift["state"], drift["slice"]) == ("dropped", "eu")
    assert evalbot("why s")["slices"][0]["slice"] == "eu"


def test_leaving_out_the_trials_that_failed_passes_no_gate(evalbot):
    trials = [(f"q{n}", trial) for n in range(20) for trial in range(3)]
    save("all.csv", "id,trial,passed", [(*each, 1) for each in trials])
    save("blank.csv", "id,trial,passed", [(*each, "" if each[1] else 1) for each in trials])
    save("fewer.csv", "id,trial,passed", [(*each, 1) for each in trials if not each[1]])
    evalbot("s cases=all.csv scores=passed:higher")
    for name in ("blank", "fewer"):
        assert "short of a trial" in str(
            evalbot(f"gate s cases={name}.csv max_drop=0.02", status=1)
        )
