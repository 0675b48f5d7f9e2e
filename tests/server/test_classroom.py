"""A small class, from its first lesson to its third."""

import time

from server.running import start_classroom
from server.visitor import Visitor


def ask(visitor, word=None):
    return visitor.ask("button_style", {"say": word})


def test_a_class_works_through_lessons_together(folder):
    with start_classroom(1, "--notebooks", folder) as server:
        assert "/voila/render/01_three_datasets.ipynb?token=" in server.link
        server.printed("ready too: 02_fusion")
        arrival = time.time()
        lecturer, student, third, late = (Visitor(server.address, server.token) for _ in range(4))

        for visitor, word in ((lecturer, "mine"), (student, "yours")):
            reply = ask(visitor.open("01_three_datasets"), word)
            assert reply["born"] < arrival
            assert reply["heard"] == [word]

        third.open("02_fusion")
        refusal = late.get("/voila/render/01_three_datasets.ipynb")
        assert refusal.status_code == 503
        assert "The class is full" in refusal.text
        assert ask(student, "still")["heard"] == ["yours", "still"]

        student.leave()
        assert ask(student.open("02_fusion"))["born"] < arrival
        server.printed("ready too: 03_adversary")
        arrival = time.time()
        student.leave()
        assert ask(student.open("03_adversary"))["born"] < arrival
        assert "Traceback" not in server.output


def test_a_damaged_next_lesson_does_not_stop_the_class(folder, tmp_path):
    (tmp_path / "01_three_datasets.ipynb").write_bytes((folder / "02_fusion.ipynb").read_bytes())
    (tmp_path / "02_fusion.ipynb").write_text("not a notebook")
    with start_classroom(1, "--notebooks", tmp_path) as server:
        server.printed("Could not get 02_fusion.ipynb ready")
        visitor = Visitor(server.address, server.token).open("01_three_datasets")
        assert ask(visitor, "here")["heard"] == ["here"]
        assert visitor.leave() == 204
