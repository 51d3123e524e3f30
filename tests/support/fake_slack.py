"""People in a workspace: they type, click and fill in forms, over either transport."""

import hashlib
import hmac
import http.client
import json
import random
import time
from concurrent.futures import Future
from dataclasses import dataclass
from urllib.parse import urlencode

from tests.support.block_limits import walk
from tests.support.slack_server import (
    APP_TOKEN,
    BOT_TOKEN,
    SIGNING_SECRET,
    Post,
    SlackServer,
    certificates,
)


def text_of(payload):
    """What a person would read, line by line."""
    if not payload.get("blocks"):
        return payload["text"]
    lines = []
    for block in payload["blocks"]:
        pieces = [_shown(each) for each in walk(block)]
        joint = "" if block["type"] in ("rich_text", "context") else " | "
        lines.append(joint.join(piece for piece in pieces if isinstance(piece, str)))
    return "\n".join(lines)


def _shown(element):
    if element.get("type") == "user":
        return f"<@{element['user_id']}>"
    if element.get("type") == "channel":
        return f"<#{element['channel_id']}>"
    return element.get("text")


def _action(button):
    keys = ("type", "action_id", "block_id", "value", "selected_option", "selected_conversation")
    return {"block_id": "b"} | {key: button[key] for key in keys if key in button}


@dataclass
class Seen:
    """A message, as its reader meets it."""

    slack: "FakeSlack"
    post: Post

    @property
    def text(self):
        return text_of(self.post.body)

    @property
    def buttons(self):
        """By label. A menu's options are among them."""
        found = {}
        for each in (each for each in walk(self.post.body) if "action_id" in each):
            for option in each.get("options", ()):
                found[option["text"]["text"]] = each | {"selected_option": option}
            if each["type"] == "button":
                found[each["text"]["text"]] = each
        return found

    def blocks(self, kind):
        return [block for block in self.post.body["blocks"] if block["type"] == kind]

    def click(self, label, user="UANN", channel=None):
        button = next(each for name, each in self.buttons.items() if name.startswith(label))
        if self.post.via == "home":
            return self.slack.click_on_home(button, user, self.post.body)
        post = self.post
        has_replies = any(each.body.get("thread_ts") == post.ts for each in self.slack.posts)
        thread = post.ts if has_replies else post.body.get("thread_ts")
        return self.slack.click(
            button, user, channel or post.channel, post.private, thread, post.ts
        )

    def pick(self, channel, user="UANN"):
        [block] = [each for each in self.blocks("actions") if "block_id" in each]
        picked = block["elements"][0] | {
            "block_id": block["block_id"],
            "selected_conversation": channel,
        }
        return self.slack.click(picked, user, self.post.channel, self.post.private)


@dataclass
class Exchange:
    """One payload that was sent to the bot, and what came of it."""

    slack: "FakeSlack"
    kind: str
    payload: dict
    response_url: str
    ack: dict | None = None
    seconds: float = 0

    @property
    def messages(self):
        mine = (
            post
            for post in self.slack.posts
            if self.response_url == post.via or post.body is self.ack
        )
        return [Seen(self.slack, post) for post in mine]

    def message(self, number=1):
        return self.slack.until(lambda: self.messages[number - 1 :], seconds=30)[0]

    @property
    def text(self):
        return self.message().text

    def click(self, *arguments, **options):
        return self.message().click(*arguments, **options)


class FakeSlack(SlackServer):
    def __init__(self, transport="socket", **options):
        super().__init__(**options)
        self.transport = transport
        self.patience = 20
        """How long to wait for an ack. No test is timed, so it is far more than Slack's 3 s."""
        self.ports = []
        """Where the bot's replicas listen."""

    @property
    def environment(self):
        socket = self.transport == "socket"
        secret = (
            {"SLACK_APP_TOKEN": APP_TOKEN} if socket else {"SLACK_SIGNING_SECRET": SIGNING_SECRET}
        )
        trusted = {"SSL_CERT_FILE": certificates()[1].name}
        return {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_API_URL": f"{self.url}/api/",
            **secret,
            **trusted,
        }

    def seen_in(self, channel):
        """What everyone in a channel can read."""
        return [
            Seen(self, post) for post in self.posts if post.channel == channel and not post.private
        ]

    def command_payload(self, text, user="UANN", channel="CMAIN"):
        return {
            "command": "/eval",
            "text": text,
            "user_id": user,
            "team_id": self.team,
            "channel_id": channel,
            "channel_name": "name",
            "api_app_id": "A1",
            "response_url": self.new_response_url(channel),
            "trigger_id": self.new_trigger(),
        }

    def command(self, text, user="UANN", channel="CMAIN"):
        payload = self.command_payload(text, user, channel)
        return self.deliver(Exchange(self, "slash_commands", payload, payload["response_url"]))

    def redeliver(self, exchange):
        return self.deliver(Exchange(self, exchange.kind, exchange.payload, exchange.response_url))

    def click(self, button, user, channel, private, thread=None, ts=""):
        in_a_thread = {"thread_ts": thread} if thread else {}
        payload = self._interaction("block_actions", user) | {
            "channel": {"id": channel},
            "container": {
                "type": "message",
                "is_ephemeral": private,
                "message_ts": ts,
                **in_a_thread,
            },
            "actions": [_action(button)],
            "response_url": self.new_response_url(channel),
        }
        return self.deliver(Exchange(self, "interactive", payload, payload["response_url"]))

    def click_on_home(self, button, user, view):
        payload = self._interaction("block_actions", user)
        payload |= {"container": {"type": "view"}, "view": view, "actions": [_action(button)]}
        return self.deliver(Exchange(self, "interactive", payload, None))

    def say(self, text, user="UANN", channel=None, files=(), **more):
        """A DM to the bot, or with a `channel`, a mention of it there."""
        event = {"user": user, "ts": f"{self.number()}.000200", "channel": channel or f"D{user}"}
        if channel:
            event |= {"type": "app_mention", "text": f"<@UBOT> {text}"}
        else:
            event |= {"type": "message", "channel_type": "im", "text": text}
        if files:
            event |= {
                "files": [self.shared_file(*each) for each in files],
                "subtype": "file_share",
            }
        return self._event(event | more)

    def edit(self, said, text):
        """Of a DM."""
        was = said.payload["event"]
        now = was | {"text": text, "edited": {"ts": f"{self.number()}.000300"}}
        place = {key: was[key] for key in ("type", "channel", "channel_type")}
        return self._event(
            place | {"subtype": "message_changed", "message": now, "previous_message": was}
        )

    def shortcut(self, message, user="UANN", channel="CMAIN"):
        payload = self._interaction("message_action", user) | {
            "callback_id": "evaluate",
            "channel": {"id": channel},
            "message": {"ts": f"{self.number()}.000400", "user": "UBOB", **message},
            "response_url": self.new_response_url(channel),
        }
        return self.deliver(Exchange(self, "interactive", payload, payload["response_url"]))

    def open_messages(self, user):
        self._event(
            {"type": "app_home_opened", "user": user, "tab": "messages", "channel": f"D{user}"}
        )

    def after(self, count, channel="DUANN"):
        """The message, private or not, that makes so many in a channel."""
        posts = self.until(lambda: [p for p in self.posts if p.channel == channel][count - 1 :], 60)
        return Seen(self, posts[0])

    def submit(self, opened_by, user="UANN", **fields):
        """Fills in the form that a command opened. Files are (name, content) pairs."""
        url = opened_by.response_url
        view = self.until(
            lambda: [view for view in self.views if json.dumps(url) in view["private_metadata"]]
        )[-1]
        values = {}
        for block in (block for block in view["blocks"] if block["type"] == "input"):
            element = block["element"]
            given = fields.pop(block["block_id"], element.get("initial_value"))
            if element["type"] == "file_input":
                state = {"files": [self.shared_file(*each) for each in given or ()]}
            elif element["type"] == "static_select":
                chosen = [each for each in element["options"] if each["value"] == given]
                assert chosen or given is None, f"the select has no such option: {given}"
                state = {"selected_option": chosen[0] if chosen else element.get("initial_option")}
            else:
                state = {"value": given}
            values[block["block_id"]] = {element["action_id"]: {"type": element["type"], **state}}
        assert not fields, f"the form has no such field: {fields}"
        payload = self._interaction("view_submission", user) | {
            "view": view | {"state": {"values": values}}
        }
        return self.deliver(Exchange(self, "interactive", payload, url))

    def open_home(self, user):
        self._event({"type": "app_home_opened", "user": user, "tab": "home", "channel": f"D{user}"})
        return self.home(user)

    def home(self, user):
        view = self.until(lambda: self.homes.pop(user, None))
        return Seen(self, Post(view, f"D{user}", True, "home"))

    def _event(self, event):
        payload = {"type": "event_callback", "team_id": self.team, "event_id": f"E{self.number()}"}
        return self.deliver(Exchange(self, "events_api", payload | {"event": event}, ""))

    def deliver(self, exchange):
        started = time.monotonic()
        acked, exchange.ack = self.send(exchange.kind, exchange.payload).result(self.patience)
        exchange.seconds = acked - started
        if exchange.ack and exchange.kind == "slash_commands":
            private = exchange.ack.get("response_type") != "in_channel"
            self.accept(Post(exchange.ack, exchange.payload["channel_id"], private, "ack"))
        return exchange

    def send(self, kind, payload):
        """A future of when the ack came, and its body."""
        future = Future()
        if self.transport == "socket":
            envelope = {"type": kind, "envelope_id": f"e{self.number()}", "payload": payload}
            self.acks[envelope["envelope_id"]] = future
            socket = (
                self.until(lambda: self.sockets)[-1]
                if len(self.ports) < 2
                else random.choice(self.until(lambda: self.sockets))
            )
            socket.send(json.dumps(envelope | {"accepts_response_payload": kind != "events_api"}))
            return future
        if kind == "events_api":
            body = json.dumps(payload)
        else:
            body = urlencode(
                payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
            )
        status, answer = self.post_signed(body)
        assert status == 200, status
        future.set_result((time.monotonic(), json.loads(answer) if answer else None))
        return future

    def post_signed(self, body, secret=SIGNING_SECRET, age=0):
        stamp = str(int(time.time() - age))
        digest = hmac.new(
            secret.encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256
        ).hexdigest()
        headers = {
            "Content-Type": "application/json"
            if body.startswith("{")
            else "application/x-www-form-urlencoded",
            "X-Slack-Request-Timestamp": stamp,
            "X-Slack-Signature": f"v0={digest}",
        }
        connection = http.client.HTTPConnection("127.0.0.1", random.choice(self.ports), timeout=20)
        try:
            connection.request("POST", "/slack/events", body.encode(), headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def _interaction(self, kind, user):
        return {
            "type": kind,
            "user": {"id": user, "team_id": self.users[user].get("team_id", self.team)},
            "team": {"id": self.team},
            "trigger_id": self.new_trigger(),
        }

    def shared_file(self, name, content):
        number = f"F{self.number()}"
        self.files[number] = content
        url = f"{self.url}/files/{number}"
        return {"id": number, "name": name, "size": len(content), "url_private_download": url}
