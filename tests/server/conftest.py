import nbformat
import pytest

from server.running import start_classroom, start_lab

# A widget that remembers what it is told, and reports on its kernel.
PROBE = """
import os, time, ipywidgets
born, heard = time.time(), []
probe = ipywidgets.Button()

def reply(_, content, buffers):
    heard.append(content.get("say"))
    size = sum(map(len, buffers))
    threads = os.environ["OPENBLAS_NUM_THREADS"]
    host = os.environ["SERVER_SOFTWARE"]
    probe.send({"heard": heard, "size": size, "born": born, "threads": threads, "host": host})

probe.on_msg(reply)
probe
"""


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Three small pages under the course's names, beside files that must stay private."""
    folder = tmp_path_factory.mktemp("pages")
    cells = [nbformat.v4.new_markdown_cell("# A page"), nbformat.v4.new_code_cell(PROBE)]
    for name in ("01_three_datasets", "02_fusion", "03_adversary"):
        nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / f"{name}.ipynb")
    private = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("CONFIDENTIAL")])
    nbformat.write(private, folder / "homework_solutions.ipynb")
    (folder / "marks.svg").write_text("CONFIDENTIAL")
    return folder


@pytest.fixture(scope="session")
def solo(folder):
    with start_lab("--notebooks", folder) as server:
        yield server


@pytest.fixture(scope="module")
def classroom(folder):
    with start_classroom(1, "--notebooks", folder, "--lesson", "3") as server:
        yield server
