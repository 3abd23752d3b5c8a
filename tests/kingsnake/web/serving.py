"""Runs `kingsnake play` for a test, and finds things on its board."""

import subprocess
import time

import chess
import psutil

from tests.support import KINGSNAKE, PATIENCE

HOSTILE = "</script><img src=x onerror=alert(1)>"
SCHOLAR = f"""\
[White "Réti {HOSTILE}"]\n[Black "Anna"]\n[Round "7"]\n[Date "2024.03.09"]\n[Result "1-0"]

1. e4 {{ best by <b>test</b> }} e5 (1... c5 2. Nf3) 2. Bc4!? $14 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""


class Server:
    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.start()

    def start(self):
        flags = "--no-browser", "--port", self.port, "--folder", self.folder, "--nodes", 5000
        command = [*KINGSNAKE, "play", *map(str, flags)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().split()[-1]
        self.port = int(self.address.split(":")[-1].strip("/"))

    def kill(self):
        self.process.kill()
        self.process.communicate(timeout=PATIENCE)

    def saved(self, source):
        return (self.folder / "games" / f"{source}.pgn").read_text("utf-8")

    def comes_to_rest(self):
        """Whether it stops using the CPU, well before any search would end by itself."""
        process = psutil.Process(self.process.pid)
        for _ in range(20):
            before = sum(process.cpu_times()[:2])
            time.sleep(0.5)
            if sum(process.cpu_times()[:2]) - before < 0.015:
                return True
        return False


def square(page, name):
    return page.locator(f"[data-square={name}]")


def shown_board(page):
    """The pieces, by where they are drawn."""
    script = """() => {
        const squares = [...document.querySelectorAll("[data-square]")];
        return [...document.querySelectorAll(".pieces > *")].map(({ style, dataset }) => {
            const [x, y] = style.transform.match(/\\d+/g).map((percent) => percent / 100);
            return [squares[8 * y + x].dataset.square, dataset.letter];
        });
    }"""
    board = chess.BaseBoard.empty()
    for name, letter in page.evaluate(script):
        board.set_piece_at(chess.parse_square(name), chess.Piece.from_symbol(letter))
    return board.board_fen()


def board_after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    return board.board_fen()


def move_piece(page, origin, target):
    """By two taps on a phone, and by dragging elsewhere."""
    page.wait_for_selector(f"[data-square={origin}].movable")
    if page.viewport_size["width"] < 500:
        square(page, origin).tap()
        square(page, target).tap()
    else:
        square(page, origin).drag_to(square(page, target))


def type_move(page, text):
    page.wait_for_selector(".movable")
    page.keyboard.type(f"{text}\n")
