"""What a page may ask for. `docs/play.md` states each of these."""

TABS = 32
UPLOAD_BYTES = 4_000_000  # also once it is unpacked
UPLOAD_GAMES = 1000
OPEN_UPLOADS = 20
GAME_MOVES = 2000  # plies, with those of variations
ANALYSIS_SECONDS, ANALYSIS_DEPTH, ANALYSIS_LINES = 60, 60, 5
MOVE_SECONDS = 10  # for the opponent
PRACTISED_GAMES = 200
LONGEST_CLOCK, LONGEST_INCREMENT = 180, 180  # minutes; seconds
NAME_LETTERS = 60
