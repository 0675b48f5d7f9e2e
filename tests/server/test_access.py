"""What a visitor can and cannot get from a running server."""

import gzip
import re
from urllib.parse import quote

import pytest
import websocket

from server.running import start_lab
from server.visitor import Visitor

PAGE = "03_adversary"

# The launcher believes that it listens wherever it was asked to. Its socket is on loopback.
ON_A_PRETEND_NETWORK = """
import socket
from mdreg_widgets.server import network

def bind_sockets(port, host, backlog):
    class Socket(socket.socket):
        def getsockname(self):
            return host, super().getsockname()[1]

    bound = Socket(fileno=socket.create_server(("127.0.0.1", port)).detach())
    bound.setblocking(False)
    return [bound]

network.bind_sockets = bind_sockets
"""


def listening(server):
    return [c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"]


@pytest.fixture
def student(classroom):
    visitor = Visitor(classroom.address, classroom.token).open(PAGE)
    yield visitor
    visitor.leave()


def test_listens_on_loopback_only(solo):
    assert solo.token is None
    assert listening(solo) == ["127.0.0.1"]


@pytest.mark.parametrize("path", ["/", f"/voila/render/{PAGE}.ipynb", "/voila/static/voila.js"])
@pytest.mark.parametrize("host", ["example.org", "localhost.example.org", "127.0.0.1.example.org"])
def test_refuses_a_foreign_host_header(solo, host, path):
    assert Visitor(solo.address).get(path, headers={"Host": host}).status_code == 403


def test_another_site_cannot_reach_a_kernel(solo):
    visitor = Visitor(solo.address).open(PAGE)
    for foreign in ({"origin": "http://example.org"}, {"host": "example.org"}):
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            visitor.connect(**foreign)
    visitor.leave()


def test_answers_to_localhost(solo):
    assert Visitor(solo.address).get("/", headers={"Host": "localhost:8866"}).status_code == 200


def test_listening_wider_needs_the_printed_token(folder):
    with start_lab("--notebooks", folder, "--ip", "0.0.0.0", patch=ON_A_PRETEND_NETWORK) as server:
        assert "0.0.0.0" not in server.link
        assert listening(server) == ["127.0.0.1"]
        assert Visitor(server.address).get("/").status_code == 403
        assert Visitor(server.address, server.token).get("/").status_code == 200
        foreign = Visitor(server.address, server.token).get("/", headers={"Host": "example.org"})
        assert foreign.status_code == 403


@pytest.mark.parametrize("token", [None, "0123456789abcdef"])
def test_a_class_refuses_a_visitor_without_its_token(classroom, student, token):
    for path in ("/", f"/voila/render/{PAGE}.ipynb"):
        refusal = Visitor(classroom.address, token).get(path)
        assert refusal.status_code == 403
        assert "needs its full link" in refusal.text
    outsider = Visitor(classroom.address)
    outsider.kernel_id = student.kernel_id
    with pytest.raises(websocket.WebSocketBadStatusException):
        outsider.connect()


@pytest.mark.parametrize(
    "path",
    [
        "/voila/render/homework_solutions.ipynb",
        "/voila/render/marks.svg",
        "/voila/files/homework_solutions.ipynb",
        "/voila/files/marks.svg",
        "/voila/tree/homework_solutions.ipynb",
        "/voila/api/contents",
        "/voila/api/contents/homework_solutions.ipynb",
        "/files/homework_solutions.ipynb",
        "/api/contents",
        "/api/kernels",
        "/api/sessions",
        "/api/terminals",
        "/mdreg/kit.js/..%2Fapp.py",
        "/voila/static/..%2Fconf.json",
    ],
)
def test_a_student_gets_no_file_and_no_listing(classroom, path):
    refusal = Visitor(classroom.address, classroom.token).get(path)
    assert refusal.status_code in (403, 404)
    assert "CONFIDENTIAL" not in refusal.text


@pytest.mark.parametrize("route", ["static", "templates/mdreg/static", "labextensions/anywidget"])
def test_no_path_leads_out_of_the_scripts_folders(classroom, folder, route):
    student = Visitor(classroom.address, classroom.token)
    for path in (str(folder / "marks.svg"), "../" * 20 + str(folder / "marks.svg")):
        refusal = student.get(f"/voila/{route}/{quote(path, safe='')}")
        assert not refusal.ok
        assert "CONFIDENTIAL" not in refusal.text


def test_a_student_cannot_run_code(student, tmp_path):
    mark = tmp_path / "ran"
    for channel in ("shell", "control"):
        request = {"code": f"open({str(mark)!r}, 'w')", "silent": False}
        student.send("execute_request", request, channel=channel)
    # Requests are handled in order, so this reply comes after the code would have run.
    assert student.ask("button_style", {"say": "hello"})["heard"] == ["hello"]
    assert not mark.exists()
    assert "ipywidgets.Button" not in student.html


def test_a_50_mb_upload_arrives(student):
    assert student.ask("button_style", {}, buffers=[bytes(50 * 2**20)])["size"] == 50 * 2**20


def test_a_class_gets_plotly_compressed_and_cacheable(student):
    path = re.search(r'src="([^"]*plotly\.min\.js[^"]*)"', student.html)[1]
    plain = student.get(path, headers={"Accept-Encoding": "identity"})
    packed = student.get(path, stream=True)
    assert "max-age" in packed.headers["Cache-Control"]
    assert gzip.decompress(packed.raw.read()) == plain.content
    assert b"plotly.js" in plain.content[:100]
