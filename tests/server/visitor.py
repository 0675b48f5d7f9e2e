"""What a browser tab says to the server, without the browser: a class of these fits one machine."""

import itertools
import json
import re
import uuid

import requests
import websocket
from jupyter_server.services.kernels.connection.base import (
    deserialize_binary_message,
    serialize_binary_message,
)

TIMEOUT = 900  # seconds; stock Voilà can keep a large class waiting for minutes


class Visitor:
    def __init__(self, address, token=None):
        self.address = address
        self.http = requests.Session()
        self.http.trust_env = False
        self._turns = itertools.count()
        # As in a browser, the token goes with the first request alone.
        self._query = {"token": token} if token else {}

    def get(self, path, **options):
        query, self._query = self._query, {}
        return self.http.get(self.address + path, params=query, timeout=TIMEOUT, **options)

    def load(self, name):
        """Load a page and connect to its kernel."""
        page = self.get(f"/voila/render/{name}.ipynb")
        page.raise_for_status()
        self.html = page.text
        self.kernel_id = re.search(r'"kernelId": "([\w-]+)"', self.html)[1]
        self.connect()
        return self

    def open(self, name):
        """Load a page that has widgets, and fetch their state."""
        self.load(name)
        control = uuid.uuid4().hex
        opening = {"comm_id": control, "target_name": "jupyter.widget.control", "data": {}}
        self.send("comm_open", opening, metadata={"version": "1.0.0"})
        self.send("comm_msg", {"comm_id": control, "data": {"method": "request_states"}})
        states = self.receive("update_states")["states"]
        self.widgets = {comm_id: widget["state"] for comm_id, widget in states.items()}
        return self

    def connect(self, **options):
        self._session = uuid.uuid4().hex
        self.socket = websocket.create_connection(
            f"ws{self.address[4:]}/api/kernels/{self.kernel_id}/channels?session_id={self._session}",
            cookie="; ".join(f"{name}={value}" for name, value in self.http.cookies.items()),
            timeout=TIMEOUT,
            skip_utf8_validation=True,
            http_no_proxy=["127.0.0.1"],
            **options,
        )

    def send(self, kind, content, metadata=None, buffers=(), channel="shell"):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self._session}
        message = {
            "channel": channel,
            "header": header | {"version": "5.3", "username": ""},
            "parent_header": {},
            "metadata": metadata or {},
            "content": content,
        }
        if buffers:
            self.socket.send_binary(serialize_binary_message(message | {"buffers": buffers}))
        else:
            self.socket.send(json.dumps(message))

    def receive(self, method):
        """The data of the next comm message with this method, which only widgets name."""
        while True:
            frame = self.socket.recv()
            binary = isinstance(frame, bytes)
            message = deserialize_binary_message(frame) if binary else json.loads(frame)
            data = message["content"].get("data", {})
            if message["header"]["msg_type"] == "comm_msg" and data.get("method") == method:
                return data

    def widget(self, trait):
        """The id and the opening state of the widget that has this trait."""
        return next((key, state) for key, state in self.widgets.items() if trait in state)

    def ask(self, trait, content, buffers=()):
        """Send a custom message to the widget that has this trait, and wait for its reply."""
        return self.ask_widget(self.widget(trait)[0], content, buffers)

    def ask_widget(self, comm_id, content, buffers=()):
        data = {"method": "custom", "content": content}
        self.send("comm_msg", {"comm_id": comm_id, "data": data}, buffers=buffers)
        return self.receive("custom")["content"]

    def request(self, kind, **details):
        """A request to the kit, as static/line.js numbers it."""
        numbered = {"caller": str(id(self)), "turn": next(self._turns), "page": 0}
        return numbered | {"type": kind, "revision": 0, "values": {}} | details

    def ask_page(self, kind, **details):
        """Ask the kit of a page that mdreg-lab serves, and wait for its reply."""
        self.send("comm_msg", {"comm_id": "mdreg", "data": self.request(kind, **details)})
        return self.receive(None)

    def leave(self):
        """The page's farewell on ``beforeunload``. Returns the status of its request."""
        farewell = self.http.post(
            f"{self.address}/voila/api/shutdown/{self.kernel_id}",
            data={"_xsrf": self.http.cookies.get("_xsrf", "")},
            timeout=TIMEOUT,
        )
        self.socket.close(websocket.STATUS_GOING_AWAY, timeout=0)
        return farewell.status_code
