"""The report: one page that needs no network. It is written a game at a time, and is usable
after any of them. Games are data to the page's script, which only ever shows them as text.
"""

import json
import re
from graphlib import TopologicalSorter
from posixpath import dirname, normpath

from kingsnake.web.assets import page_of, style_of, texts
from kingsnake.web.content import Content

_IMPORT = re.compile(r'^import \{[^}]*\} from "(.*)";\n', re.M)
_EXPORT = re.compile(r"^export ", re.M)


def _script() -> str:
    """All modules as one, each after those that it imports. So no two may define one name."""
    modules = texts("shared", "js") | texts("report", "js")
    imports = {
        name: [normpath(f"{dirname(name)}/{path}") for path in _IMPORT.findall(text)]
        for name, text in modules.items()
    }
    ordered = (modules[name] for name in TopologicalSorter(imports).static_order())
    return _EXPORT.sub("", _IMPORT.sub("", "\n".join(ordered)))


def page_start() -> str:
    page = page_of("report").replace("/*style*/", style_of("report"))
    return page.replace("/*script*/", _script())


def element(kind: str, content: Content) -> str:
    """A `game`; or the player's `habits` so far, of which the page shows the last."""
    text = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" class="{kind}">{text}</script>\n'
