"""The peer: a Bolt app with default settings, whose command does nothing."""

import json
import os
import sys
import threading

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient

if __name__ == "__main__":
    app = App(client=WebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"]))
    app.command("/eval")(lambda ack: ack("Done"))
    SocketModeHandler(app, os.environ["SLACK_APP_TOKEN"]).connect()
    print(json.dumps({"message": "Listening", "port": -1}), file=sys.stderr, flush=True)
    threading.Event().wait()
