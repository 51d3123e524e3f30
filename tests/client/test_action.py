"""The GitHub Action, from `action.yml` to a real server and a fake GitHub."""

import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from evalbot_client import Client, _wire

from tests.support.fake_github import HEAD, MERGE, REPOSITORY, FakeGitHub
from tests.support.postgres import free_port
from tests.support.processes import ROOT

GOOD, BAD = "tp=800 fp=100 fn=200", "tp=400 fp=100 fn=600"


@pytest.fixture
def github():
    fake = FakeGitHub()
    yield fake
    fake.close()


@pytest.fixture
def inputs(slack, evalbot):
    return {"url": f"http://127.0.0.1:{slack.ports[0]}", "token": evalbot("token s")["token"]}


def pull_request(source=REPOSITORY):
    return {"pull_request": {"number": 7, "head": {"sha": HEAD, "repo": {"full_name": source}}}}


def on_the_pull_request(github, inputs, source=REPOSITORY, **more):
    return github.run("pull_request", inputs, pull_request(source), "refs/pull/7/merge", **more)


def test_the_default_branch_is_recorded_and_everything_else_is_gated(github, inputs, evalbot):
    from_a_fork = {"event": "pull_request", "head_branch": "main", "head_sha": HEAD}
    events = [
        ("push", None, "refs/heads/main", None, MERGE),
        ("schedule", None, "refs/heads/main", None, MERGE),
        ("workflow_dispatch", None, "refs/heads/main", None, MERGE),
        ("pull_request", pull_request(), "refs/pull/7/merge", "pr-7", HEAD),
        ("pull_request_target", pull_request(), "refs/heads/main", "pr-7", HEAD),
        ("workflow_run", {"workflow_run": from_a_fork}, "refs/heads/main", "pr-2222222", HEAD),
        ("merge_group", None, "refs/heads/gh-readonly-queue/main/pr-7-a", "queue-1111111", MERGE),
        ("repository_dispatch", None, "refs/heads/main", "ref-main", MERGE),
        ("push", None, "refs/heads/fix/a,b", "ref-fix-a-b", MERGE),
        ("push", None, "refs/tags/main", "ref-main", MERGE),
    ]
    for name, payload, ref, tag, commit in events:
        step = github.run(name, inputs | {"record": GOOD}, payload, ref)
        assert (step.status, step.outputs["outcome"]) == (0, "passed" if tag else "recorded"), step
        stored = evalbot(f"show {step.outputs['id']}")
        assert (stored["tag"], stored["commit"]) == (tag, commit)
        assert stored["link"] == "https://github.example/team/search/actions/runs/99"
        assert "80.0%" in step.summary
    assert github.comments == []


def test_the_summary_names_the_params_that_changed(github, inputs):
    github.run("push", inputs | {"record": f"{GOOD} params=model:large"})
    step = on_the_pull_request(github, inputs | {"record": f"{GOOD} params=model:small"})
    assert "model: large → small" in step.summary


def test_a_failure_is_one_comment_which_says_so_when_the_build_passes(github, inputs, evalbot):
    def build(counts):
        Path("cases.csv").write_text(
            "id,tp,fp,fn\n" + "".join(f"q{n},{counts}\n" for n in range(9))
        )
        return inputs | {"record": "cases=cases.csv", "limits": "max_drop=0.02"}

    github.run("push", build("8,1,2"))
    for number in range(130):
        github.add_comment(f"Remark {number}", {"login": "someone", "type": "User"})
    for _ in range(2):
        failed = on_the_pull_request(github, build("4,1,6"))
        assert (failed.status, failed.outputs["outcome"]) == (1, "failed")
    [ours] = github.comments[130:]
    assert "Gate failed" in ours["body"]
    assert "Gate failed" in failed.summary

    github.comments[0]["body"] = pasted = ours["body"]
    assert on_the_pull_request(github, build("8,1,2")).status == 0
    assert "Gate passed" in ours["body"]
    assert (len(github.comments), github.comments[0]["body"]) == (131, pasted)
    assert github.agents == {_wire.USER_AGENT}


@pytest.mark.parametrize(
    ("source", "actor", "cause"),
    [
        ("stranger/search", "someone", "from a fork"),
        (REPOSITORY, "dependabot[bot]", "Dependabot has secrets of its own"),
        (REPOSITORY, "someone", "The token is empty"),
    ],
)
def test_a_gate_with_no_token_says_why_and_does_not_pass(github, source, actor, cause):
    github.may_write = False
    step = on_the_pull_request(github, {"record": GOOD}, source, actor=actor)
    assert (step.status, step.outputs) == (2, {"outcome": "not-run", "id": ""})
    assert "The gate could not run" in step.summary
    assert cause in step.summary
    assert "::warning::GitHub did not take the comment (403)" in step.log


def test_nothing_passes_that_was_not_checked(github, inputs, evalbot):
    assert on_the_pull_request(github, inputs | {"record": GOOD}).status == 1
    github.run("push", inputs | {"record": GOOD})
    for change in (
        {"record": ""},
        {"record": "run=missing.run"},
        {"record": GOOD, "token": "evalbot_wrong"},
        {"record": GOOD, "url": f"http://127.0.0.1:{free_port()}"},
    ):
        step = on_the_pull_request(github, inputs | change)
        assert (step.status != 0, step.outputs["outcome"]) == (True, "not-run"), change
        assert inputs["token"] not in step.log + step.summary
    for words in ("history", f"{GOOD} save=no"):
        assert github.run("push", inputs | {"record": words}).status == 2


def test_words_that_hold_nothing_to_score_do_not_gate_the_default_branch(github, inputs):
    for _ in range(2):
        github.run("push", inputs | {"record": GOOD})
    assert on_the_pull_request(github, inputs | {"record": "s"}).outputs["outcome"] == "not-run"


def test_a_build_of_a_tagged_series_is_held_to_that_series(github, inputs, evalbot):
    github.run("push", inputs | {"record": f"{BAD} tag=small"})
    github.run("push", inputs | {"record": f"{GOOD} tag=large"})
    assert on_the_pull_request(github, inputs | {"record": f"{BAD} tag=small"}).status == 0
    assert on_the_pull_request(github, inputs | {"record": f"{BAD} tag=large"}).status == 1
    assert evalbot("show 4")["tag"] == "pr-7-large"


def test_the_client_names_itself_and_its_version(github):
    version = tomllib.loads((ROOT / "client/pyproject.toml").read_text())["project"]["version"]
    with pytest.raises(Exception, match="Bad credentials"):
        Client(f"http://127.0.0.1:{github.port}", "token").record(tp=1, fp=1)
    assert github.agents == {f"evalbot-client/{version}"}


def test_the_example_has_every_trigger_and_never_skips_its_job():
    workflow = yaml.load((ROOT / "examples/github-actions.yml").read_text(), yaml.BaseLoader)
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    [job] = workflow["jobs"].values()
    triggers = {"push", "pull_request", "merge_group", "workflow_dispatch", "schedule"}
    assert (workflow["on"].keys(), "if" in job) == (triggers, False)
    assert job["steps"][-1]["with"].keys() <= action["inputs"].keys()


def test_one_job_of_a_matrix_does_not_overwrite_anothers_failure(github, inputs):
    github.run("push", inputs | {"record": GOOD})
    on_the_pull_request(github, inputs | {"record": f'{BAD} note="try tag=x"'}, job=0)
    assert on_the_pull_request(github, inputs | {"record": GOOD}, job=1).status == 0
    [comment] = github.comments
    assert "Gate failed" in comment["body"]


def headings(github):
    return [each["body"].splitlines()[1] for each in github.comments]


def test_a_reusable_workflow_keeps_a_comment_for_each_suite(github, inputs, evalbot):
    other = inputs | {"token": evalbot("token other")["token"]}
    for suite in (inputs, other):
        github.run("push", suite | {"record": GOOD})
    on_the_pull_request(github, inputs | {"record": BAD})
    assert on_the_pull_request(github, other | {"record": GOOD}).status == 0
    assert ["Gate failed" in each for each in headings(github)] == [True]

    github.run_id += 1
    on_the_pull_request(github, other | {"record": BAD})
    on_the_pull_request(github, inputs | {"record": GOOD, "token": evalbot("token s")["token"]})
    first, second = headings(github)
    assert ("Gate passed" in first, "Gate failed" in second) == (True, True)


def test_one_series_pass_does_not_overwrite_anothers_failure(github, inputs):
    for tag in ("small", "large"):
        github.run("push", inputs | {"record": f"{GOOD} tag={tag}"})
    on_the_pull_request(github, inputs | {"record": f"{BAD} tag=small"})
    assert on_the_pull_request(github, inputs | {"record": f"{GOOD} tag=large"}).status == 0
    assert ["Gate failed" in each for each in headings(github)] == [True]


def test_that_a_gate_could_not_run_stands_until_a_later_run(github, inputs):
    github.run("push", inputs | {"record": GOOD})
    on_the_pull_request(github, inputs | {"record": BAD})
    on_the_pull_request(github, inputs | {"record": GOOD, "token": "evalbot_wrong"})
    on_the_pull_request(github, inputs | {"record": GOOD})
    first, second = headings(github)
    assert ("Gate passed" in first, "could not run" in second) == (True, True)

    github.attempt += 1
    step = on_the_pull_request(github, inputs | {"record": GOOD})
    assert ["Gate passed" in each for each in headings(github)] == [True]
    assert "::warning" not in step.log


def test_the_base_branch_does_not_pass_for_the_pull_request(github, inputs):
    github.run("push", inputs | {"record": GOOD})
    git = ["git", "-c", "user.name=x", "-c", "user.email=x@example.com"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-qm", "base", "--allow-empty"], check=True)
    base = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    step = github.run("pull_request_target", inputs | {"record": GOOD}, pull_request(), sha=base)
    assert (step.status, "checked out the base branch" in step.summary) == (2, True)
