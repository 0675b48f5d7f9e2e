"""Which Python a page's kernel is."""

import sys

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager


class OwnKernelSpecManager(KernelSpecManager):
    """Offers this environment's Python alone, whatever kernels the user has installed."""

    def find_kernel_specs(self) -> dict[str, str]:
        return {"python3": ""}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        # -P keeps files beside the notebooks from shadowing a library.
        argv = [sys.executable, "-P", "-m", "mdreg_widgets.server.kernel"]
        return KernelSpec(
            argv=[*argv, "-f", "{connection_file}"], display_name="Python 3", language="python"
        )
