import subprocess
import sys

from tests.support import PATIENCE, ROOT

PROGRAM = """
import sys, time
from concurrent import futures
from pathlib import Path
from bench import executor

def meet(note):
    note.touch()
    while len(list(note.parent.iterdir())) < 5:
        time.sleep(0.05)

class Pool(futures.ProcessPoolExecutor):
    def __init__(self, workers, *others):
        print(workers)
        super().__init__(workers, *others)

if __name__ == "__main__":
    futures.ProcessPoolExecutor = Pool
    with executor.open_executor(128):
        executor._LARGEST_POOL = 2
    with executor.open_executor(5) as local:
        print(len(list(local.run(meet, (Path(sys.argv[1], str(n)) for n in range(7))))))
"""


def test_more_workers_than_windows_allows_in_a_pool_all_run_at_once(tmp_path):
    (tmp_path / "notes").mkdir()
    script = tmp_path / "program.py"
    script.write_text(f"import sys; sys.path.insert(0, {str(ROOT)!r}){PROGRAM}")
    output = subprocess.check_output([sys.executable, script, tmp_path / "notes"], timeout=PATIENCE)
    assert list(map(int, output.split())) == [61, 61, 6, 2, 2, 1, 7]
