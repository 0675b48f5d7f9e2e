"""The command line: copying notebooks, choosing a port, and refusing bad input in a sentence."""

import socket

import pytest

from mdreg_widgets.cli import main
from mdreg_widgets.course import PAGES
from mdreg_widgets.server import network
from mdreg_widgets.server.notebooks import course_folder


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["--no-browser", "--ip", "127.0.0.1", *map(str, arguments)])
    assert stopped.value.code
    return f"{stopped.value.code} {capsys.readouterr().err}"


def test_notebooks_are_copied_without_solutions_and_nothing_is_overwritten(tmp_path, capsys):
    edited = tmp_path / "02_fusion.ipynb"
    edited.write_text("my edits")
    main(["notebooks", str(tmp_path)])
    expected = {*(page.file for page in PAGES), "homework.ipynb", "course.toml"}
    assert {path.name for path in tmp_path.iterdir()} == expected
    assert edited.read_text() == "my edits"
    assert f"Kept {edited}" in capsys.readouterr().out
    original = course_folder() / "homework.ipynb"
    assert (tmp_path / "homework.ipynb").read_bytes() == original.read_bytes()


def test_a_busy_port_is_named_if_asked_for_and_skipped_if_not(capsys, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} is in use" in refusal(capsys, "--port", port)
        monkeypatch.setattr(network, "DEFAULT_PORT", port)
        [free] = network.listen("127.0.0.1", None)
        with free:
            assert port < free.getsockname()[1] < port + 50


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--port", "70000"], "not a port"),
        (["--classroom", "0"], "not a number of students"),
        (["--classroom", "1000000"], "GB of memory"),
        (["--lesson", "homework_solutions"], "no page 'homework_solutions'"),
        (["--notebooks", "no-such-folder"], "holds no page"),
        (["--grid", "no-such-file.npz"], "no-such-file.npz"),
    ],
)
def test_bad_arguments_get_a_sentence(capsys, arguments, cause):
    assert cause in refusal(capsys, *arguments)
