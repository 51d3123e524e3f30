"""Slack's side of the wire, on loopback: the Web API, response URLs, files and Socket Mode."""

import atexit
import itertools
import json
import socket
import ssl
import tempfile
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import trustme
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.block_limits import message_faults, view_faults

BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-fake-bot", "xapp-fake-app", "fake-signing-secret"
TEAM = "T1"
SCOPES = (
    "commands,chat:write,chat:write.public,channels:read,groups:read,im:read,mpim:read,im:write,"
    "files:read,files:write,users:read,im:history,app_mentions:read"
)


@dataclass
class Post:
    """A message that reached Slack, by any way."""

    body: dict
    channel: str
    private: bool
    via: str
    ts: str = ""
    at: float = field(default_factory=time.monotonic)


class _Refused(Exception):
    def __init__(self, code, **more):
        super().__init__(code)
        self.more = more


@cache
def certificates():
    """A server's TLS context, and a file with the authority that signed its certificate."""
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    file = tempfile.NamedTemporaryFile(suffix=".pem")  # noqa: SIM115
    atexit.register(file.close)
    authority.cert_pem.write_to_path(file.name)
    return context, file


class _Http(ThreadingHTTPServer):
    request_queue_size = 1024
    stalled_handshakes = ()
    """For each of the next connections, an event that its handshake waits for."""

    def finish_request(self, request, address):
        if self.stalled_handshakes:
            self.stalled_handshakes.pop().wait(30)
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with self.tls.wrap_socket(request, server_side=True) as secured:
            super().finish_request(secured, address)

    def handle_error(self, request, address):
        """A bot that is killed hangs up in the middle of a request."""


class SlackServer:
    def __init__(self, strict=True, secure_socket=True, tls=None):
        tls = tls or certificates()[0]
        self.strict = strict
        self._scheme = "wss" if secure_socket else "ws"
        self.team, self.scopes = TEAM, SCOPES
        self.users = {
            "UANN": {},
            "UBOB": {},
            "UGUEST": {"is_restricted": True},
            "UROBOT": {"is_bot": True},
            "UALIEN": {"team_id": "T2"},
        }
        self.channels = {
            "CMAIN": {"is_member": True},
            "COTHER": {},
            "CSECRET": {"is_private": True, "is_member": True, "people": ["UBOB"]},
            "CSHARED": {"is_ext_shared": True, "is_member": True},
        }
        self.posts, self.views, self.homes, self.uploads, self.violations = [], [], {}, [], []
        self.files, self.calls, self.acks, self.sockets = {}, [], {}, []
        self.faults = defaultdict(deque)
        """By method, "response_url" or "handshake": statuses or error codes to answer with next."""
        self.retry_after = 1
        """The seconds that a 429 asks for."""
        self.validated = []
        """What `blocks.validate` was given."""
        self.delays = {}
        """By method: how many seconds each call takes."""
        self.greeting = {"type": "hello"}
        self.may_ping = set()
        """The groups that a watch was asked to mention."""
        self.refuses_rich_blocks = None
        """The error code with which it answers a table or a chart."""
        self.outages = {}
        """By method: a status, and the monotonic time until which every call gets it."""
        self.updates = []
        self.changed = threading.Condition()
        self._hooks, self._triggers, self._numbers = {}, {}, itertools.count(1)

        self._http = _Http(("127.0.0.1", 0), self._handler())
        self._http.tls = tls
        self._ws = serve(
            self._on_socket,
            "127.0.0.1",
            0,
            ssl=tls if secure_socket else None,
            process_request=self._on_handshake,
            close_timeout=0.2,
            compression=None,
        )
        self.socket_port = self._ws.socket.getsockname()[1]
        self.url = f"https://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        threading.Thread(target=self._ws.serve_forever, daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()
        self._ws.shutdown()

    def fail(self, method, status, seconds):
        self.outages[method] = status, time.monotonic() + seconds

    def stall_a_handshake(self):
        """The next one waits until the event that this returns is set."""
        self._http.stalled_handshakes = [released := threading.Event()]
        return released

    @property
    def is_stalling(self):
        return not self._http.stalled_handshakes

    def number(self):
        return next(self._numbers)

    def until(self, condition, seconds=15):
        """Waits for something to be so, and returns it."""
        deadline = time.monotonic() + seconds
        with self.changed:
            while not (found := condition()):
                assert time.monotonic() < deadline, "it did not happen in time"
                self.changed.wait(0.02)
        return found

    def new_response_url(self, channel):
        url = f"{self.url}/hooks/{self.number()}"
        self._hooks[urlsplit(url).path] = {"channel": channel, "left": 5}
        return url

    def expire_response_urls(self):
        self._hooks.clear()

    def new_trigger(self):
        trigger = f"{self.number()}.{time.time_ns()}"
        self._triggers[trigger] = time.monotonic()
        return trigger

    def accept(self, post):
        if self.strict and (faults := list(message_faults(post.body, self.may_ping))):
            self.violations += faults
            raise _Refused("invalid_blocks")
        kinds = {block["type"] for block in post.body.get("blocks", [])}
        if kinds & {"table", "data_visualization"}:
            if post.via == "ack":
                self.violations.append(
                    "an ack gets no feedback, so it should hold no table or chart"
                )
            elif self.refuses_rich_blocks:
                raise _Refused(self.refuses_rich_blocks)
        with self.changed:
            self.posts.append(post)
            self.changed.notify_all()
        return post

    def _on_handshake(self, connection, _):
        self.calls.append(("handshake", time.monotonic()))
        if not self.faults["handshake"]:
            return None
        response = connection.respond(self.faults["handshake"].popleft(), "trouble")
        if response.status_code == 429:
            response.headers["Retry-After"] = str(self.retry_after)
        return response

    def _on_socket(self, connection):
        connection.send(json.dumps(self.greeting))
        self.sockets.append(connection)
        try:
            for frame in connection:
                ack = json.loads(frame)
                if waiting := self.acks.pop(ack["envelope_id"], None):
                    waiting.set_result((time.monotonic(), ack.get("payload")))
        except ConnectionClosed:
            pass
        finally:
            self.sockets.remove(connection)

    def _handler(self):
        slack = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, content, headers = slack._route(self.path, self.headers, body)
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST = answer

            def log_message(self, *_):
                pass

        return Handler

    def _route(self, target, headers, body):
        address = urlsplit(target)
        kind, name = address.path.split("/")[1:3]
        key = name if kind == "api" else {"hooks": "response_url"}.get(kind, kind)
        self.calls.append((key, time.monotonic()))
        time.sleep(self.delays.get(key, 0))
        fault = self.faults[key].popleft() if self.faults[key] else None
        status, until = self.outages.get(key, (None, 0))
        if time.monotonic() < until:
            fault = status
        if isinstance(fault, int):
            return fault, b"trouble", {"Retry-After": self.retry_after} if fault == 429 else {}
        if kind == "hooks":
            return self._hook(address.path, json.loads(body))
        if kind == "upload":
            self.files[name] = body
            return 200, b"OK", {}
        if kind == "files":
            return self._download(name, headers)
        is_json = "json" in headers.get("Content-Type", "")
        arguments = json.loads(body) if is_json and body else dict(parse_qsl(body.decode()))
        token = APP_TOKEN if name == "apps.connections.open" else BOT_TOKEN
        try:
            if fault or headers.get("Authorization") != f"Bearer {token}":
                raise _Refused(fault or "invalid_auth")
            method = getattr(self, name.replace(".", "_"))
            answer = {"ok": True, **method(dict(parse_qsl(address.query)) | arguments)}
        except _Refused as error:
            answer = {"ok": False, "error": str(error), **error.more}
        return (
            200,
            json.dumps(answer).encode(),
            {"Content-Type": "application/json", "X-OAuth-Scopes": self.scopes},
        )

    def _hook(self, path, message):
        hook = self._hooks.get(path)
        if not hook or not hook["left"]:
            return 404, b"used_url" if hook else b"expired_url", {}
        hook["left"] -= 1
        private = message.get("response_type") != "in_channel"
        try:
            self.accept(Post(message, hook["channel"], private, self.url + path))
        except _Refused as error:
            return 404, str(error).encode(), {}
        return 200, b"ok", {}

    def _download(self, name, headers):
        if headers.get("Authorization") != f"Bearer {BOT_TOKEN}" or name not in self.files:
            return 200, b"<!DOCTYPE html><title>Sign in</title>", {"Content-Type": "text/html"}
        if isinstance(content := self.files[name], str):
            return 302, b"", {"Location": content}
        return 200, content, {"Content-Type": "application/octet-stream"}

    def _channel(self, channel):
        if channel.startswith("D"):
            return {"is_im": True, "is_member": True}
        found = self.channels.get(channel)
        if found is None or (found.get("is_private") and not found.get("is_member")):
            raise _Refused("channel_not_found")
        return found

    def _check_view(self, view):
        view = json.loads(view) if isinstance(view, str) else view
        if faults := list(view_faults(view)):
            self.violations += faults
            raise _Refused("invalid_arguments")
        return view | {"id": f"V{self.number()}"}

    def auth_test(self, _):
        return {"team_id": self.team, "user_id": "UBOT", "bot_id": "B1", "url": self.url}

    def apps_connections_open(self, _):
        return {"url": f"{self._scheme}://127.0.0.1:{self.socket_port}/?ticket=t{self.number()}"}

    def blocks_validate(self, arguments):
        [(kind, encoded)] = arguments.items()
        payload = json.loads(encoded)
        self.validated.append(payload)
        if kind == "view":
            faults = [("", fault) for fault in view_faults(payload)]
        else:
            faults = [("", fault) for fault in message_faults({"text": "-", "blocks": payload})]
            faults += [
                (f"/{place}/type", "unsupported type")
                for place, block in enumerate(payload)
                if self.refuses_rich_blocks and block["type"] in ("table", "data_visualization")
            ]
        if faults:
            errors = [
                {"code": "failed_constraint", "pointer": pointer, "message": message}
                for pointer, message in faults
            ]
            raise _Refused(f"invalid_{kind}", errors=errors)
        return {}

    def users_info(self, arguments):
        return {
            "user": {"id": arguments["user"], "team_id": self.team, **self.users[arguments["user"]]}
        }

    def conversations_info(self, arguments):
        return {"channel": {"id": arguments["channel"], **self._channel(arguments["channel"])}}

    def conversations_members(self, arguments):
        return {"members": self._channel(arguments["channel"]).get("people", [])}

    def conversations_open(self, arguments):
        return {"channel": {"id": f"D{arguments['users']}"}}

    def chat_postMessage(self, message):
        if self._channel(message["channel"]).get("is_archived"):
            raise _Refused("is_archived")
        ts = f"{self.number()}.000100"
        return {"ts": self.accept(Post(message, message["channel"], False, "api", ts)).ts}

    def chat_update(self, message):
        if not any(
            post.ts == message["ts"] and post.channel == message["channel"] for post in self.posts
        ):
            raise _Refused("message_not_found")
        self.violations += message_faults(message, self.may_ping)
        self.updates.append(Post(message, message["channel"], False, "api", message["ts"]))
        return {}

    def chat_postEphemeral(self, message):
        if not self._channel(message["channel"]).get("is_member"):
            raise _Refused("not_in_channel")
        self.accept(Post(message, message["channel"], True, "api"))
        return {}

    def views_open(self, arguments):
        issued = self._triggers.pop(arguments["trigger_id"], None)
        if issued is None or time.monotonic() - issued > 3:
            raise _Refused("exchanged_trigger_id" if issued is None else "expired_trigger_id")
        self.views.append(self._check_view(arguments["view"]))
        return {}

    def views_publish(self, arguments):
        self.homes[arguments["user_id"]] = self._check_view(arguments["view"])
        return {}

    def files_info(self, arguments):
        name = arguments["file"]
        return {"file": {"name": name, "url_private_download": f"{self.url}/files/{name}"}}

    def files_getUploadURLExternal(self, arguments):
        name = f"F{self.number()}"
        return {"file_id": name, "upload_url": f"{self.url}/upload/{name}"}

    def files_completeUploadExternal(self, arguments):
        if not self._channel(arguments["channel_id"]).get("is_member"):
            raise _Refused("not_in_channel")
        files = json.loads(arguments["files"])
        self.uploads += [
            (arguments["channel_id"], each["title"], self.files[each["id"]]) for each in files
        ]
        return {"files": files}
