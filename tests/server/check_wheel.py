"""Run by .ci/check-wheel, with the environment that the wheel is installed in."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mdreg_widgets.course import PAGES
from server.running import Server
from server.visitor import Visitor


def check_page(address, name):
    visitor = Visitor(address).load(name)
    assert "cell-error" not in visitor.html, f"A cell of {name} failed."
    assert "mdreg-panel" in visitor.html, f"{name} has no figure."
    for path in re.findall(r'<(?:script src|link rel="stylesheet".*href)="([^"]+)"', visitor.html):
        visitor.get(path).raise_for_status()
    assert visitor.ask_page("describe")["pages"], f"{name} does not answer."
    visitor.leave()


def check_copies(command, folder):
    folder.mkdir()
    (folder / "homework.ipynb").write_text("my answers")
    subprocess.run([command, "notebooks", folder], check=True)
    assert len(list(folder.iterdir())) == len(PAGES) + 2
    assert (folder / "homework.ipynb").read_text() == "my answers"


def main(environment):
    assert not list(environment.rglob("homework_solutions*")), "The wheel holds the solutions."
    command = environment / "bin" / "mdreg-lab"
    check_copies(command, Path("copies"))
    with Server(command, "--port", "0", "--no-browser") as server, ThreadPoolExecutor(2) as pool:
        assert Visitor(server.address).get("/").text.count("<svg") == len(PAGES) + 1
        list(pool.map(lambda page: check_page(server.address, page.name), PAGES))
    print(f"The wheel serves all {len(PAGES)} pages.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
