"""The course inside a Jupyter Server, as on Binder and JupyterHub.

Turn it on with `--ServerApp.jpserver_extensions=mdreg_widgets.server.extension=True`.
"""

from jupyter_server.serverapp import ServerApp

from mdreg_widgets.server.assets import asset_routes
from mdreg_widgets.server.handlers import set_xsrf_cookie
from mdreg_widgets.server.settings import TORNADO_SETTINGS, prepare_environment, voila_config


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: ServerApp) -> None:
    """Runs before any extension loads, so Voilà's sees these settings."""
    prepare_environment()
    config = voila_config()
    config.VoilaConfiguration.prelaunch_hook = set_xsrf_cookie
    server.update_config(config)


def _load_jupyter_server_extension(server: ServerApp) -> None:
    server.web_app.settings.update(TORNADO_SETTINGS)
    server.web_app.add_handlers(".*$", asset_routes(server.base_url))  # type: ignore[no-untyped-call]
