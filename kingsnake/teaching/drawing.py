"""A searched tree, as text or as SVG."""

from collections.abc import Iterator
from html import escape

from kingsnake.teaching.tracing import Drawn
from search.reference import CHANCE, MAX, MIN

_PLAYERS = {MAX: "max", MIN: "min", CHANCE: "chance", None: ""}
_SHAPES = {
    MAX: '<path d="M0-15 17 12h-34z" fill="#bfe0ff"/>',
    MIN: '<path d="M0 15 17-12h-34z" fill="#ffd3c2"/>',
    CHANCE: '<circle r="14" fill="#e4d7ff"/>',
    None: '<rect x="-9" y="-9" width="18" height="18" fill="#eee"/>',
}
_COLUMN, _ROW, _EDGE = 92, 120, 24
_STYLE = (
    "text{font:13px sans-serif;text-anchor:middle;fill:#111;stroke:#fff;stroke-width:4;"
    "paint-order:stroke}.node{stroke:#333}line{stroke:#888}.best{stroke:#0a6b2d;stroke-width:3}"
    ".cut{stroke:#b00020;stroke-dasharray:4 4}.value{font-weight:bold}.key{text-anchor:start}"
)


def as_text(node: Drawn, lead: str = "", indent: str = "") -> Iterator[str]:
    """A star marks the action that a player would choose."""
    name = f"cutoff: {node.name}" if node.is_cut else node.name + "*" * node.is_best
    yield lead + "  ".join(filter(None, (name, _PLAYERS[node.player], node.value, node.detail)))
    for child in node.children:
        fork, trunk = ("└─ ", "   ") if child is node.children[-1] else ("├─ ", "│  ")
        yield from as_text(child, indent + fork, indent + trunk)


class _Picture:
    """Leaves stand side by side, and each other node above the middle of its children."""

    def __init__(self) -> None:
        self.edges, self.nodes, self.columns, self.rows = list[str](), list[str](), 0, 0

    def place(self, node: Drawn, row: int) -> float:
        places = [self.place(child, row + 1) for child in node.children]
        self.columns, self.rows = self.columns + (not places), max(self.rows, row + 1)
        x = (places[0] + places[-1]) / 2 if places else _EDGE + _COLUMN * (self.columns - 0.5)
        y = 3 * _EDGE + _ROW * row
        for child, to in zip(node.children, places, strict=True):
            kind = "cut" if child.is_cut else "best" * child.is_best
            ends = f'x1="{x:g}" y1="{y}" x2="{to:g}" y2="{y + _ROW}"'
            self.edges.append(f'<line class="{kind}" {ends}/>')
        shape = '<text y="12">cutoff</text>' if node.is_cut else _SHAPES[node.player]
        self.nodes.append(
            f'<g transform="translate({x:g} {y})"><g class="node">{shape}</g>'
            f'<text y="-21">{escape(node.name)}</text>'
            f'<text class="value" y="31">{escape(node.value)}</text>'
            f'<text y="47">{escape(node.detail)}</text></g>'
        )
        return x


def as_svg(root: Drawn, caption: str) -> str:
    picture = _Picture()
    picture.place(root, 0)
    width = max(2 * _EDGE + _COLUMN * picture.columns, 2 * _EDGE + 7 * len(caption), 560)
    height = _ROW * picture.rows + 2 * _EDGE
    key = "△ max   ▽ min   ○ chance   □ leaf; a thick line is the player's choice"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">',
            f'<style>{_STYLE}</style><rect width="100%" height="100%" fill="#fff"/>',
            f'<text class="key" x="{_EDGE}" y="{_EDGE}">{escape(caption)}</text>',
            f'<text class="key" x="{_EDGE}" y="{height - 12}">{key}</text>',
            *picture.edges,
            *picture.nodes,
            "</svg>\n",
        ]
    )
