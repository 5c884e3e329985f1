"""A programmable HTTP server on loopback."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Visit:
    method: str
    target: str
    headers: Message
    body: bytes
    time: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True))


@dataclass
class Reply:
    """Text is sent as HTML in UTF-8, a dict or list as JSON, bytes as they are.

    A header of None is left out: without Content-Length, only the closed connection ends a body.
    """

    body: str | bytes | dict | list = ""
    status: int = 200
    headers: dict = field(default_factory=dict)

    def encoded(self):
        if isinstance(self.body, dict | list):
            return json.dumps(self.body).encode(), "application/json"
        if isinstance(self.body, str):
            return self.body.encode(), "text/html; charset=utf-8"
        return self.body, "text/html"


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        visit = Visit(self.command, self.path, self.headers, sent, time.monotonic())
        self.server.visits.append(visit)
        route = self.server.routes.get(visit.path, Reply("Not found", 404))
        reply = route(visit) if callable(route) else route
        if reply is None:  # hang up
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body, content_type = reply.encoded()
        headers = {"Content-Type": content_type, "Content-Length": len(body)} | reply.headers
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in headers.items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST = answer

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """`routes` maps a path to a body, a Reply, or a function of the Visit that gives either."""

    request_queue_size = 128

    def __init__(self, routes, host="127.0.0.1", tls=None):
        super().__init__((host, 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes = routes
        self.visits = []
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def pages(self):
        """The visits, less those to robots.txt."""
        return [visit for visit in self.visits if visit.path != "/robots.txt"]

    def close(self):
        self.shutdown()
        self.server_close()
