"""The Firefox tests trust ``errors`` to hold the open page's errors: all of them, and no others."""

import socket

from server.running import wait_for


def test_a_download_that_leaving_cancels_is_not_the_next_pages_error(firefox):
    with socket.create_server(("127.0.0.1", 0)) as never_answers:
        font = f"url(http://127.0.0.1:{never_answers.getsockname()[1]}/slow.woff)"
        firefox.visit("data:text/html,first")
        firefox.evaluate(f"void new FontFace('Slow', '{font}').load().catch(() => {{}})")
        with never_answers.accept()[0]:
            firefox.visit("data:text/html,<script>throw new Error('second')</script>")
            assert wait_for(lambda: firefox.errors) == ["Error: second"]


def test_a_font_that_fails_is_its_own_pages_error(firefox):
    style = "@font-face { font-family: Bad; src: url(data:font/woff,bad) } p { font-family: Bad }"
    firefox.visit(f"data:text/html,<style>{style}</style><p>text")
    assert "downloadable font" in wait_for(lambda: firefox.errors)[0]
