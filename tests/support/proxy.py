"""An HTTP proxy on loopback, which tunnels only to loopback."""

import select
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Tunnel(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_CONNECT(self):
        self.close_connection = True
        if self.headers.get("Proxy-Authorization") != self.server.authorization:
            self.send_error(407)
            return
        port = int(self.path.removeprefix("127.0.0.1:"))
        self.server.tunnels.append(port)
        with socket.create_connection(("127.0.0.1", port)) as onward, suppress(ConnectionError):
            self.send_response(200)
            self.end_headers()
            other_end = {self.connection: onward, onward: self.connection}
            while True:
                ready = select.select(list(other_end), [], [])[0][0]
                data = ready.recv(2**16)
                if not data:
                    return
                other_end[ready].sendall(data)

    def log_message(self, *_):
        pass


class Proxy(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.address = f"127.0.0.1:{self.server_port}"
        self.authorization = None
        self.tunnels = []
        """The port that each led to."""
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()
