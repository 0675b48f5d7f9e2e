"""ipykernel without the parts that a page never uses, since a class runs dozens of them."""

import sys

if __name__ == "__main__":
    # Both are optional imports: the debugger, and tab completion.
    sys.modules.update(dict.fromkeys(["debugpy", "jedi"]))  # type: ignore[arg-type]

    from ipykernel.kernelapp import IPKernelApp

    # The history is one SQLite file, on which the kernels would queue.
    IPKernelApp.launch_instance([*sys.argv[1:], "--HistoryManager.enabled=False"])
