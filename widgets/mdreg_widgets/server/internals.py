"""All that leans on the insides of Voilà and jupyter_client. A test says when they move."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from traitlets import Type
from voila.notebook_renderer import NotebookRenderer
from voila.utils import get_page_config


class _WakefulChannel(AsyncZMQSocketChannel):
    def send(self, msg: dict[str, Any]) -> None:
        super().send(msg)
        # Sending swallows ZeroMQ's signal that a reply is waiting, and a cell with an Output
        # widget, which sends as it ends, then hangs for good. Reading the events repeats it.
        self.socket.get(zmq.EVENTS)


class WakefulClient(AsyncKernelClient):
    """The client through which Voilà runs a page's cells."""

    shell_channel_class = Type(_WakefulChannel)


class Renderer:
    """Voilà's way from a notebook to a page, without the request that it usually waits for."""

    def __init__(self, voila: Any, file: str, on_cell_error: Callable[..., None]) -> None:
        settings, options = voila.app.settings, voila.voila_configuration
        shared = {"base_url": voila.base_url, "voila_configuration": options}
        page_config = get_page_config(**shared, settings=settings, log=voila.log)
        config = voila.config.copy()
        # Traitlets copies what it is given, unless that is a plain function.
        config.VoilaExecutor = config.VoilaExecutor.copy()
        config.VoilaExecutor.on_cell_error = lambda **details: on_cell_error(**details)
        self._renderer = NotebookRenderer(
            **shared,
            notebook_path=file,
            traitlet_config=config,
            template_paths=voila.template_paths,
            contents_manager=voila.contents_manager,
            kernel_spec_manager=voila.kernel_spec_manager,
            page_config=options.page_config_hook(
                page_config, **shared, settings=settings, notebook_path=file
            ),
        )

    async def read(self) -> None:
        await self._renderer.initialize()

    async def run(self, kernel_id: str, kernel: Any) -> AsyncGenerator[str]:
        """The page's HTML, part by part, as its cells run."""
        try:
            parts = self._renderer.generate_content_generator(kernel_id, kernel)
            async with aclosing(parts):
                async for html, _ in parts:
                    yield html
        finally:
            # Voilà closes its client only after the last cell.
            executor = getattr(self._renderer, "executor", None)
            if executor and executor.kc and executor.kc.channels_running:
                executor.kc.stop_channels()
