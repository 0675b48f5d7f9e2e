"""What server/internals.py takes for granted. After a failure here, mend that module."""

import inspect
import re
from pathlib import Path

import pytest
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from voila.execute import VoilaExecutor
from voila.notebook_renderer import NotebookRenderer

from mdreg_widgets import server


@pytest.mark.parametrize(
    ("owner", "text"),
    [
        *(
            (NotebookRenderer.__init__, f'kwargs.get("{name}"')
            for name in (
                "base_url",
                "voila_configuration",
                "notebook_path",
                "traitlet_config",
                "template_paths",
                "contents_manager",
                "kernel_spec_manager",
                "page_config",
            )
        ),
        (NotebookRenderer, "async def initialize(self"),
        (NotebookRenderer.generate_content_generator, "kernel_future"),
        (NotebookRenderer, "self.executor.kc = "),
        (VoilaExecutor.__base__, "self.on_cell_error, cell=cell, cell_index=cell_index"),
        (AsyncKernelClient, "shell_channel_class = "),
        (AsyncZMQSocketChannel.__base__, "self.socket"),
    ],
)
def test_the_libraries_insides_are_where_they_were(owner, text):
    source = " ".join(inspect.getsource(owner).split())
    assert text in source, f"{owner.__qualname__} has changed: see server/internals.py."


def test_no_other_module_reaches_inside():
    reaching = re.compile(r"(?<!self)\._[a-z]|notebook_renderer|jupyter_client\.channels")
    modules = Path(server.__file__).parent.glob("*.py")
    assert [path.name for path in modules if reaching.search(path.read_text())] == ["internals.py"]
