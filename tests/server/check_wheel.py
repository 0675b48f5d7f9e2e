"""Run by .ci/check-wheel, with the folder that the wheel is installed in."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mdreg_widgets.course import PAGES
from mdreg_widgets.server.notebooks import course_folder
from server.running import Server
from server.visitor import Visitor


def check_page(address, name):
    visitor = Visitor(address).open(name)
    assert "cell-error" not in visitor.html, f"A cell of {name} failed."
    assert "mdreg-panel" in visitor.html, f"{name} has no figure."
    for path in re.findall(r'<(?:script src|link rel="stylesheet".*href)="([^"]+)"', visitor.html):
        visitor.get(path).raise_for_status()
    visitor.leave()


def main(site):
    assert course_folder().is_relative_to(site), "The notebooks are not the wheel's."
    assert not list(site.rglob("*solutions*")), "The wheel holds the solutions."
    command = site / "bin" / "mdreg-lab"
    subprocess.run([command, "notebooks", "copies"], check=True)
    with Server(command, "--port", "0", "--no-browser") as server, ThreadPoolExecutor(2) as pool:
        assert Visitor(server.address).get("/").text.count("<svg") == len(PAGES) + 1
        list(pool.map(lambda page: check_page(server.address, page.name), PAGES))
    print(f"The wheel serves all {len(PAGES)} pages.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
