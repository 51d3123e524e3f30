import datetime as dt
import http.client
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from bot.commands.requests import Token
from bot.service import Service
from bot.settings import load_settings
from bot.values.people import TERMINAL
from bot.verbs.token import token as make_token
from tests.support.postgres import free_port
from tests.support.runs import files, judgments, run

COUNTS = {"counts": {"tp": 8, "fp": 10, "fn": 12}}


def client(slack, token):
    base = f"http://127.0.0.1:{slack.ports[0]}/api/v1"
    return httpx.Client(base_url=base, headers={"Authorization": f"Bearer {token}"}, timeout=60)


@pytest.fixture
def api(slack, evalbot):
    with client(slack, evalbot("token s")["token"]) as made:
        yield made


@pytest.mark.parametrize("fake", ["socket", "http"], indirect=True)
def test_a_token_is_shown_once_with_a_line_that_works(start_bot, evalbot):
    slack = start_bot(port=free_port())
    card = slack.command("token s new=yes").message()
    assert (card.post.private, card.buttons) == (True, {})
    _, url, _, authorization, _, content_type, _, body = shlex.split(
        re.search("curl .*", card.text)[0]
    )
    headers = dict(header.split(": ") for header in (authorization, content_type))
    assert httpx.post(url, headers=headers, content=body).json() == evalbot("show 1")

    secret = authorization.split()[-1]
    assert not any(secret.encode() in path.read_bytes() for path in Path().glob("evalbot.db*"))
    listing = slack.command("tokens s")
    assert re.search(r"by <@UANN> on \S+ last used 2", listing.text)
    listing.click("Revoke 1").message()
    assert httpx.post(url, headers=headers, content=body).status_code == 401


def test_an_expired_or_missing_token_gets_401(slack):
    with Service(load_settings()) as service:
        context = service.context(TERMINAL)
        vars(context)["now"] -= dt.timedelta(days=2)
        secrets = [make_token(Token("s", span), context).secret for span in ("1d", "3d")]
    statuses = []
    for secret in (*secrets, "nonsense"):
        with client(slack, secret) as api:
            statuses.append(api.get("/history").status_code)
    assert statuses == [401, 200, 401]


def test_every_route_returns_what_the_terminal_does(database, api, evalbot):
    assert api.post("/judgments", json=judgments()).json()["saved"]
    uploaded = api.post(
        "/evaluations", files={"run": json.dumps(run()).encode()}, data={"note": "né", "k": "4"}
    )
    assert (uploaded.status_code, uploaded.json()["author"]) == (201, "token 1")
    queries = [{"query": query, "retrieved": ids} for query, ids in run(hurt=5).items()]
    assert (
        api.post("/evaluations", json={"queries": queries, "measures": ["recall"]}).json()[
            "queries"
        ]
        == 10
    )
    for path, words in {
        "/evaluations/1?per_query=yes": "show 1 --per-query",
        "/evaluations/2/queries": "queries 2",
        "/history": "history s",
        "/trend?window=30d&by=week": "trend s 30d by=week",
        "/comparison?before=1&after=2": "compare 1 2",
        "/explanation": "why s",
        "/gate?min=recall:0.1": "gate s min=recall:0.1",
        "/judgments": "judgments s",
    }.items():
        assert api.get(path).json() == evalbot(words)


def test_a_token_reaches_its_own_suite_only(api, evalbot):
    evalbot("other 1 1 1")
    api.post("/evaluations", json=COUNTS)
    paths = ("/evaluations/1", "/comparison?before=1&after=2", "/gate?id=1", "/history?suite=other")
    assert [api.get(path).status_code for path in paths] == [404, 404, 404, 403]
    assert api.post("/evaluations", json=COUNTS | {"suite": "other"}).status_code == 403


def test_an_idempotency_key_makes_a_retry_safe(database, api):
    first, again = (
        api.post("/evaluations", json=COUNTS, headers={"Idempotency-Key": "k"}) for _ in "12"
    )
    assert first.json() == again.json()
    assert (
        api.post(
            "/evaluations", json=COUNTS | {"note": "x"}, headers={"Idempotency-Key": "k"}
        ).status_code
        == 409
    )
    assert api.get("/history").json()["total"] == 1


def test_an_idempotency_key_is_not_shared_between_suites(api, slack, evalbot):
    retry = {"json": COUNTS, "headers": {"Idempotency-Key": "build-1"}}
    api.post("/evaluations", **retry)
    with client(slack, evalbot("token other")["token"]) as other:
        assert other.post("/evaluations", **retry).json()["suite"] == "other"


def test_bad_input_gets_a_4xx_that_names_the_cause(api):
    as_json = {"headers": {"Content-Type": "application/json"}}
    for request, status, said in [
        ({"json": {"counts": {"tp": -1, "fp": 1}}}, 422, "counts.tp"),
        ({"json": {"counts": {"tp": True, "fp": 1}}}, 422, "counts.tp"),
        ({"json": COUNTS | {"run": "/etc/passwd"}}, 422, "run"),
        ({"json": COUNTS | {"note": "a\0"}}, 422, "NUL"),
        ({"json": COUNTS | {"date": "03/04/2026"}}, 422, "year-month-day"),
        ({"json": COUNTS | {"min": "recall:0.9"}}, 422, "min"),
        ({"json": {"retrieved": ["a\tb"], "relevant": []}}, 422, "tab"),
        ({"json": {}}, 422, "one of"),
        ({"content": "[" * 100_000, **as_json}, 422, "JSON"),
        ({"content": b'{"note": "\\ud800"}', **as_json}, 422, "JSON"),
        ({"content": "tp=1"}, 415, "Content-Type"),
        ({"content": "x", "headers": {"Content-Type": "multipart/form-data; boundary=b"}}, 422, ""),
        ({"data": {"run": "/etc/passwd"}, "files": {"judgments": b"q 0 d 1"}}, 422, "as a file"),
        ({"files": {"run": ("my.run", b"q Q0 d 1 x t")}}, 422, "my.run, line 1"),
    ]:
        response = api.post("/evaluations", **request)
        assert (response.status_code, said in response.json()["message"]) == (status, True), (
            response.text
        )


def test_an_oversized_body_is_refused_before_it_is_read(slack, api):
    connection = http.client.HTTPConnection("127.0.0.1", slack.ports[0], timeout=10)
    headers = {"Authorization": api.headers["Authorization"], "Content-Type": "application/json"}
    connection.request(
        "POST", "/api/v1/evaluations", headers=headers | {"Content-Length": str(2**30)}
    )
    assert connection.getresponse().status == 413
    connection.close()
    assert (
        api.post("/evaluations", content=iter([b" " * 2**20] * 17), headers=headers).status_code
        == 413
    )


def test_a_flood_gets_429(start_bot, evalbot):
    with client(start_bot(api_rate=3), evalbot("token s")["token"]) as api:
        *allowed, refused = (api.get("/history") for _ in range(4))
    assert [each.status_code for each in (*allowed, refused)] == [200, 200, 200, 429]
    assert 1 <= int(refused.headers["Retry-After"]) <= 20


def test_schemathesis_finds_no_fault(start_bot, evalbot):
    slack, token = start_bot(api_rate=10**6), evalbot("token s")["token"]
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    evalbot("s run=run.json")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,"
    checks += "response_schema_conformance"
    arguments = [
        "run",
        f"http://127.0.0.1:{slack.ports[0]}/openapi.json",
        "-H",
        f"Authorization: Bearer {token}",
    ]
    arguments += ["--checks", checks, "--seed", "1", "-n", "10", "--phases", "examples,fuzzing"]
    done = subprocess.run(
        [Path(sys.executable).with_name("schemathesis"), *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_ci_records_and_gates_through_the_server_with_no_database(slack, evalbot, monkeypatch):
    monkeypatch.setenv("EVALBOT_TOKEN", evalbot("token s")["token"])
    assert "Set both" in evalbot.refusal("s 1 2 3")
    monkeypatch.setenv("EVALBOT_URL", f"http://127.0.0.1:{slack.ports[0]}")
    monkeypatch.setenv("EVALBOT_DATABASE_URL", "sqlite:///unused.db")
    assert "precision 75.0%" in evalbot.run(f"s {files(run=run(), judgments=judgments())}")
    failed = evalbot("gate s run=- tag=pr-1 max_drop=0.02", status=1, stdin=json.dumps(run(hurt=5)))
    assert (failed["evaluation"]["id"], failed["reference"]) == (2, 1)
    assert evalbot("gate 1 min=recall:0.7")["passed"]
    assert (
        evalbot("""retrieved=a,b 'relevant={"a": 2, "b": 1}' level=2 total=9 date=2026-01-01""")[
            "counts"
        ]["tn"]
        == 7
    )
    assert "only the suite s" in evalbot.refusal("other 1 2 3")
    assert "A token can't use delete" in evalbot.refusal("delete 1")
    assert not Path("unused.db").exists()

    monkeypatch.setattr("_evalbot_client._wire.PAUSES", ())  # The terminal's own copy.
    monkeypatch.setenv("EVALBOT_URL", f"http://127.0.0.1:{free_port()}")
    assert evalbot("s 8 10 12", status=3)["measures"]["recall"] == 0.4
    assert evalbot("gate s 8 10 12 min=recall:0", status=3)["kind"] == "error"


def test_metrics_have_a_port_of_their_own(start_bot):
    slack = start_bot(metrics_port=(port := free_port()))
    slack.command("1 2 3")
    text = httpx.get(f"http://127.0.0.1:{port}/metrics").text
    for name in (
        'commands_total{door="slack",outcome="done",verb="record"}',
        "ack_seconds_count",
        "job_backlog",
    ):
        assert f"evalbot_{name}" in text
    assert httpx.get(f"http://127.0.0.1:{slack.ports[0]}/metrics").status_code == 404


def test_a_question_about_columns_comes_as_json_and_its_options_answer_it(api):
    sent = {"predictions": b"foo,bar\n1,1\n1,0\n0,0\n"}
    question = api.post("/evaluations", files=sent)
    assert (question.status_code, question.json()["columns"]["foo"]) == (422, ["1", "0"])
    options = question.json()["choices"][0]["options"]
    assert api.post("/evaluations", files=sent, data=options).json()["measures"]["recall"] == 0.5
    assert api.post("/evaluations", files=sent).status_code == 201


def test_text_slices_and_own_scores_come_through_the_api(api):
    query = {
        "query": "q",
        "retrieved": ["a"],
        "relevant": ["a"],
        "category": "heat",
        "scores": {"cost": 3},
    }
    assert (
        api.post("/evaluations", json={"queries": [query]}).json()["slices"]["heat"]["measures"][
            "cost"
        ]
        == 3
    )
    assert (
        api.post("/evaluations", files={"documents": b"id,title\na,Cap\n"}).json()["documents"] == 1
    )
    assert api.get("/inspection", params={"query": "q"}).json()["after"][0]["title"] == "Cap"
    assert not api.get("/gate", params={"max": "cost:2"}).json()["passed"]
    assert api.get("/inspection").status_code == 422


def test_numpys_whole_numbers_and_scores_are_taken(api):
    found = api.post(
        "/evaluations", json={"y_true": [1.0, 0.0, 1.0], "score": [0.9, 0.6, 0.7]}
    ).json()
    assert (found["counts"]["fp"], found["measures"]["roc_auc"]) == (1, 1)
    assert (
        api.post("/evaluations", json={"counts": {"tp": 8.0, "fp": 2.0}}).json()["measures"][
            "precision"
        ]
        == 0.8
    )


def test_the_server_never_opens_a_path_that_a_command_names(api):
    Path("mine.csv").write_text("y_true,y_pred\n1,1\n")
    command = {"words": ["predictions=mine.csv"], "files": ["mine.csv"]}
    answer = api.post("/commands", files={"command": (None, json.dumps(command))}).json()
    assert answer["result"]["files"] == ["mine.csv"]
    assert api.get("/history").json()["total"] == 0


def undeclared_keys(answer, schema, document):
    """The keys of an answer that OpenAPI's schema of it lacks."""
    alternatives = []
    for each in schema.get("anyOf", [schema]):
        declared = document["components"]["schemas"][each["$ref"].rpartition("/")[2]]
        alternatives.append(answer.keys() - declared["properties"].keys())
    return min(alternatives, key=len)


def test_openapi_declares_every_key_of_every_answer(slack, api, evalbot):
    Path("scored.csv").write_text("y_true,score\n1,0.9\n0,0.2\n")
    for words in ("retrieved=a relevant=a", "y_true=a,b,c y_pred=a,b,b", "predictions=scored.csv"):
        evalbot(f"s {words} tag=other")
    for hurt in (0, 0, 4):
        evalbot(f"s {files(run=run(hurt), judgments=judgments())}")
    document = httpx.get(f"http://127.0.0.1:{slack.ports[0]}/openapi.json").json()
    asked = {
        "/evaluations/{id}": [f"/evaluations/{number}?per_query=yes" for number in (1, 2, 3, 6)],
        "/inspection": ["/inspection?query=q1"],
        "/judgments": ["/judgments", "/judgments?export=1"],
    }
    routes = {
        path.removeprefix("/api/v1"): methods["get"]
        for path, methods in document["paths"].items()
        if path.startswith("/api/v1") and "get" in methods
    }
    assert [*routes.pop("/export")["responses"]["200"]["content"]] == ["text/csv"]
    assert len(routes) == 11
    for path, route in routes.items():
        schema = route["responses"]["200"]["content"]["application/json"]["schema"]
        for address in asked.get(path, [path.replace("{id}", "6") + "?text=yes"]):
            response = api.get(address)
            assert response.status_code == 200, response.text
            assert undeclared_keys(response.json(), schema, document) == set(), address
    assert document["components"]["schemas"]["EvaluationJson"]["additionalProperties"] is False


def test_the_api_takes_a_commands_options_as_json_and_as_parameters(slack, api):
    document = httpx.get(f"http://127.0.0.1:{slack.ports[0]}/openapi.json").json()
    parameters = document["paths"]["/api/v1/history"]["get"]["parameters"]
    assert {each["name"] for each in parameters} == {
        *("page", "tag", "author", "note", "measures", "per_query", "text"),
        *("period", "window", "since", "until"),
    }
    queries = [{"query": "q", "retrieved": ["a"], "relevant": ["a"], "scores": {"cost": 3}}]
    assert api.post("/evaluations", json={"queries": queries, "scores": ["cost"]}).is_success
    assert "given twice" in api.get("/history?page=1&page=1").json()["message"]
    assert "not taken here" in api.get("/history?pgae=1").json()["message"]


@pytest.mark.parametrize("option", [{"tag": []}, {"commit": 1e5}, {"note": {"a": 1}}])
def test_an_option_of_the_wrong_type_is_refused(api, option):
    refusal = api.post("/evaluations?text=true", json=COUNTS | option)
    assert (refusal.status_code, "text" in refusal.json()) == (422, True)
