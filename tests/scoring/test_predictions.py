import random
from pathlib import Path

import pytest
from sklearn import metrics


def predictions(*columns, header=",y_true,y_pred"):
    rows = (
        ",".join(map(str, [index, *row])) for index, row in enumerate(zip(*columns, strict=True))
    )
    Path("p.csv").write_text("\n".join([header, *rows]))
    return "predictions=p.csv"


def test_scikit_learns_documented_example(evalbot):
    found = evalbot(predictions([0, 1, 2, 0, 1, 2], [0, 2, 1, 0, 0, 1]))
    assert (found["macro"]["precision"], found["micro"]["precision"]) == pytest.approx(
        (2 / 9, 1 / 3)
    )
    assert "macro mean" in evalbot.run("show 1 --details")


@pytest.mark.parametrize("seed", range(5))
def test_several_classes_equal_scikit_learn(evalbot, seed):
    chance = random.Random(seed)
    actual, predicted = chance.choices("abcd", k=30), chance.choices("abce", k=30)
    found = evalbot(predictions(actual, predicted) + " measures=mcc")
    for average in ("macro", "micro"):
        labels = sorted({*actual}) if average == "macro" else None
        values = metrics.precision_recall_fscore_support(
            actual, predicted, labels=labels, average=average, zero_division=0
        )
        expected = dict(zip(("precision", "recall", "f1"), values, strict=False))
        assert {name: found[average][name] for name in expected} == pytest.approx(expected)
    assert found["measures"]["mcc"] == pytest.approx(metrics.matthews_corrcoef(actual, predicted))
    assert found["classes"]["d"]["precision"] is None


@pytest.mark.parametrize("seed", range(5))
def test_scores_equal_scikit_learn(evalbot, seed):
    chance = random.Random(seed)
    actual = chance.choices([True, False], k=60)
    scores = [round(chance.random() * 0.7 + 0.3 * truth, 1) for truth in actual]
    found = evalbot(
        predictions(actual, [s > 0.5 for s in scores], scores, header=",label,prediction,score")
    )
    precision, recall, thresholds = metrics.precision_recall_curve(actual, scores)
    assert found["measures"]["AP"] == pytest.approx(metrics.average_precision_score(actual, scores))
    curve = [(at["threshold"], at["precision"], at["recall"]) for at in found["curve"]]
    assert curve[::-1] == list(zip(thresholds, precision, recall, strict=False))
    assert found["best"]["f1"] == pytest.approx(
        max(metrics.f1_score(actual, scores >= t) for t in thresholds)
    )
    assert "Best threshold" in evalbot.run("show 1 --details --chart curve.png")
    assert Path("curve.png").stat().st_size


def test_the_positive_class_is_asked_for_unless_it_is_plain(evalbot):
    words = predictions(["spam", "ham", "spam"], ["spam", "spam", "spam"])
    _, spam = evalbot(words, status=2)["choices"]
    assert evalbot([spam["command"]])["counts"] == {"tp": 2, "fp": 1, "fn": 0, "tn": 0}
    assert "ham, spam" in evalbot.refusal(f"{words} positive=Spam")
    assert evalbot(predictions([1, 0, 1], ["1.0", "1.0", "0.0"]))["counts"] == {
        "tp": 1,
        "fp": 1,
        "fn": 1,
        "tn": 0,
    }
    assert "look like scores" in evalbot.refusal("y_true=[1,0] y_pred=[0.9,0.2]")


def test_each_positive_class_has_a_series_of_its_own(evalbot):
    words = predictions(["spam", "ham", "spam"], ["spam", "spam", "ham"])
    evalbot(f"{words} positive=spam")
    assert evalbot(f"{words} positive=ham")["previous"] is None
    assert "class ham" in evalbot.run("compare 1 2")


def test_what_would_be_misread_is_refused_or_warned_of(evalbot):
    assert evalbot(predictions([1, 0, 1], [True, False, False]))["counts"]["fn"] == 1
    assert "“NaN”" in evalbot.refusal(predictions([1, 0], [1, "NaN"]))
