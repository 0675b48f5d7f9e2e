"""The client through which Voilà runs a page's cells."""

from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from traitlets import Type


class _WakefulChannel(AsyncZMQSocketChannel):
    def send(self, msg: dict[str, Any]) -> None:
        super().send(msg)
        # Sending swallows ZeroMQ's signal that a reply is waiting, and a cell with an Output
        # widget, which sends as it ends, then hangs for good. Reading the events repeats it.
        self.socket.get(zmq.EVENTS)


class WakefulClient(AsyncKernelClient):
    shell_channel_class = Type(_WakefulChannel)
