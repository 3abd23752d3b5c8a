"""The records of Monte Carlo tree search."""

from typing import Annotated

from bitboards.layout import MAX_PLY, Position
from compiler.records import Array, Int16, Int32, Link, Record
from eval.policy.layout import Choice, Policy

Index = int  # of a tree's node
Value = int  # an expected result, from `-SURE` to `SURE`

NO_NODE = 0
SURE = 1 << 14  # also the prior of a move that is certain to be played
UNPROVEN = 0


class TreeNode(Record):
    """A move, and what playouts have found after it. Values are for the side that made it."""

    total: int  # of the playouts' values
    visits: Int32
    child: Int32  # the likeliest reply; the others follow it as siblings
    sibling: Int32
    move: Int16
    prior: Int16
    proof: Int16  # a decisive score, counted from the position after the move; or `UNPROVEN`
    is_complete: bool  # every legal reply has its node
    is_barred: bool  # a root move that the line in hand may not start with


class Tree(Record):
    """One thread's tree."""

    nodes: Array[TreeNode]
    capacity: int
    used: int  # the nodes beyond this have never been handed out
    root: Index  # `NO_NODE` while there is no tree
    positions: Annotated[Array[Position], 3]  # the root's, and room for two plies
    discarded: Index  # a list of nodes that are free, as are all below them
    sweep: Index  # the next node to consider cutting back
    sweep_limit: int  # the most visits that it may have
    exploration: float
    policy: Link[Policy]
    choice: Choice
    known_plies: int  # the worker's stack holds the positions of this much of `path`
    path: Annotated[Array[Int32], MAX_PLY + 1]
    playouts: int
