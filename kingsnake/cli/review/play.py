"""`kingsnake play`."""

import errno
import socket
import threading
import webbrowser
from functools import partial
from pathlib import Path

import click
import platformdirs
from click import option

from engine.errors import UserError
from engine.options import find_option
from kingsnake.cli import flags as shared
from kingsnake.cli.flags import PATH, Count, engine_with
from kingsnake.cli.printing import warn
from kingsnake.outputs import claim_folder
from kingsnake.review.searching import NODES
from kingsnake.web.play.club import Club
from kingsnake.web.play.library import Library
from kingsnake.web.play.server import LOOPBACK, serve

_PORT = 6464
_STRENGTH_OPTIONS = "Skill Level", "UCI_LimitStrength"


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        why = "is in use" if error.errno == errno.EADDRINUSE else "is not allowed"
        advice = "give another with --port, or --port 0 for any free one"
        raise UserError(f"port {port} {why}: {advice}") from error


def _announce(address: str, games: Path, opens_browser: bool) -> None:
    print(f"Kingsnake is at {address}", flush=True)
    warn(f"Games are saved in {games}. Ctrl-C stops the server.")
    if opens_browser:  # a browser in the terminal would not return
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


@click.command("play")
@option("--port", type=Count(0, 65535), default=_PORT, help="0 picks a free one")
@option("--no-browser", is_flag=True, help="only print the address")
@option("--folder", type=PATH, metavar="DIR", help="for the games (default: your data folder)")
@option("--nodes", type=Count(1), default=NODES, help="a move, in reviews")
@shared.option_flag
def command(
    port: int, no_browser: bool, folder: Path | None, nodes: int, options: tuple[str, ...]
) -> None:
    """Play, analyse, review and practise in a browser.

    It serves only this computer, and needs no network. Ctrl-C ends it; games are saved as they go.

    Example: kingsnake play
    """
    make_engine = partial(engine_with, options)
    chosen = make_engine().options  # a bad one should fail here, and compiling not delay a move
    if any(chosen[name] != find_option(name).default for name in _STRENGTH_OPTIONS):
        raise UserError("choose the level in the page: an option would weaken hints and reviews")
    folder = folder or platformdirs.user_data_path("kingsnake", False)
    with _listen(port) as listener, claim_folder(folder):
        library = Library(folder.absolute(), (nodes, options))
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        announce = partial(_announce, address, library.games, opens_browser=not no_browser)
        serve(Club(library, make_engine, nodes), listener, announce)
