"""A small class, from its first lesson to its third."""

import shutil
import time

import nbformat

from server.running import PATIENCE, start_classroom, start_lab, wait_for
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
            assert reply["host"].startswith("voila/")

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
        server.printed("02_fusion.ipynb cannot be run")
        visitor = Visitor(server.address, server.token).open("01_three_datasets")
        assert ask(visitor, "here")["heard"] == ["here"]
        assert visitor.leave() == 204


FIRST = "01_three_datasets"


def write_page(folder, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / f"{FIRST}.ipynb")


def test_reloads_reuse_a_seat_in_a_nearly_full_class(tmp_path):
    write_page(tmp_path, "1")
    with start_classroom(1, "--notebooks", tmp_path) as server:
        seated, impatient, last, late = (Visitor(server.address, server.token) for _ in range(4))
        seated.load(FIRST)
        # F5 while the scripts load: the page has arrived, and never connects or says farewell.
        assert all(impatient.get(f"/voila/render/{FIRST}.ipynb").ok for _ in range(3))
        last.load(FIRST)
        impatient.load(FIRST)
        assert late.get(f"/voila/render/{FIRST}.ipynb").status_code == 503
        assert wait_for(lambda: len(server.kernels()) == 3)
        assert server.kernel(seated.kernel_id)


def test_a_dead_kernel_in_the_pool_is_not_handed_out_and_is_replaced(folder, tmp_path):
    shutil.copy(folder / f"{FIRST}.ipynb", tmp_path)
    with start_classroom(1, "--notebooks", tmp_path) as server:
        visitor = Visitor(server.address, server.token)
        killed = server.kernels()
        for kernel in killed:
            kernel.kill()
        wait_for(lambda: not server.kernels() or set(server.kernels()) - set(killed))
        assert ask(visitor.open(FIRST), "here")["heard"] == ["here"]
        assert wait_for(lambda: len(server.kernels()) == len(killed) == 2)


def test_everyone_who_arrives_after_an_edit_gets_it(tmp_path):
    write_page(tmp_path, "print('old', 'page')")
    with start_classroom(1, "--notebooks", tmp_path) as server:
        assert "old page" in Visitor(server.address, server.token).load(FIRST).html
        write_page(tmp_path, "print('new', 'page')")
        for _ in range(2):
            assert "new page" in Visitor(server.address, server.token).load(FIRST).html


def test_the_launcher_names_a_failing_cell_and_its_error(tmp_path):
    write_page(tmp_path, "labels = 1", "print(labels)\nlabls", "2")
    cause = "stops at cell 2, which starts with `print(labels)`: NameError: name 'labls' is not"
    with start_classroom(1, "--notebooks", tmp_path) as server:
        assert server.process.wait(PATIENCE) == 1
        assert cause in server.output
        assert "Share this link" not in server.output
    with start_lab("--notebooks", tmp_path) as server:
        for _ in range(2):
            assert "cell-error" in Visitor(server.address).load(FIRST).html
        assert server.output.count(cause) == 1
