"""What a page's request is answered with. Its other arguments come from the page."""

from dataclasses import dataclass

from kingsnake.web.play.club import Club
from kingsnake.web.play.table import Listener
from kingsnake.web.play.thinker import Thinker


@dataclass(frozen=True)
class Asking:
    club: Club
    thinker: Thinker  # the tab's own, so that tabs neither wait for nor stop each other
    tell: Listener  # sends news ahead of the result; any thread may call it
