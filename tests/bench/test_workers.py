import os
import sys
import time
from contextlib import closing

import pytest

from bench.executor import open_executor
from bench.workers import LostWorkError, Workers
from tests.support import PATIENCE


def meet(note):
    note.touch()
    while len(list(note.parent.iterdir())) < 3:
        time.sleep(0.05)
    return os.getpid()


def die_while_answering():
    """A long message's length is written first, by itself."""
    sys.setprofile(lambda _, event, call: event == "c_return" and call is os.write and os._exit(1))
    return bytes(1 << 20)


def test_all_workers_run_at_once_and_are_used_again(tmp_path):
    with open_executor(3) as local:
        pids = list(local.run(meet, (tmp_path / str(number) for number in range(7))))
    assert (len(pids), len(set(pids))) == (7, 3)


def test_an_error_comes_back_with_its_traceback_and_the_worker_goes_on():
    with closing(Workers(1)) as workers:
        error = workers.submit(int, "one").exception(PATIENCE)
        assert isinstance(error, ValueError)
        assert "Traceback" in error.__notes__[0]
        assert workers.submit(int, "1").result(PATIENCE) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="its pipes are not written by os.write")
def test_a_worker_that_dies_halfway_through_its_answer_is_not_waited_for():
    with closing(Workers(2)) as workers, pytest.raises(LostWorkError):
        workers.submit(die_while_answering).result(PATIENCE)
