"""Compiled code is made once, never stale, and survives whatever happens to its folder."""

import os
import shutil
import sys
import time

import psutil
import pytest

from compiler import cache, cpu
from compiler.cpu import chosen_level, supported_levels
from engine.benchmark import EXPECTED_NODES
from search.core import PROGRAM
from tests.support import PATIENCE, ROOT, assert_refused, kingsnake
from tests.uci_client import Client, errors

PACKAGES = ("bitboards", "compiler", "engine", "eval", "search")


def start(folder, root=ROOT, **variables):
    environment = {**os.environ, cache.CACHE_VARIABLE: str(folder), **variables}
    return Client([sys.executable, str(root / "uci_main.py")], env=environment)


def compiles(client):
    """Whether the engine said that it was compiling. Either way it must then work."""
    with client:
        lines = client.ask("uci", "go perft 2")
    assert lines[-1] == "Nodes searched: 400"
    assert not errors(lines)
    return any("compiling" in line for line in lines[lines.index("uciok") :])


def copy_sources(folder):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package)
    shutil.copy(ROOT / "uci_main.py", folder)


@pytest.fixture
def warm_cache(_stored_core, tmp_path):
    folder = tmp_path / "cache"
    folder.mkdir(0o700)
    shutil.copy(cache.user_cache() / cache.code_name(PROGRAM, chosen_level()), folder)
    return folder


@pytest.mark.full
def test_an_edit_to_any_kernel_is_compiled_and_then_stored(warm_cache, tmp_path):
    copy_sources(tmp_path)
    assert not compiles(start(warm_cache, tmp_path))
    source = tmp_path / "eval" / "evaluate.py"
    source.write_text(source.read_text().replace("return clamp(score,", "return clamp(777,"))
    assert compiles(start(warm_cache, tmp_path))
    with start(warm_cache, tmp_path) as client:
        lines = client.ask("eval")
    assert "+7.77" in lines[-1]
    assert "compiling" not in lines[0]


def test_damaged_code_is_never_loaded(tmp_path):
    path = tmp_path / "some.kernels"
    cache.write_code(path, b"machine code")
    assert cache.read_code(path) == b"machine code"
    for damaged in b"", path.read_bytes()[:-1], path.read_bytes().replace(b"code", b"coda"):
        path.write_bytes(damaged)
        assert cache.read_code(path) is None


@pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX permissions")
def test_a_folder_that_others_can_write_to_is_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path))
    assert cache.user_cache() == tmp_path
    tmp_path.chmod(0o777)
    assert cache.user_cache() is None
    tmp_path.chmod(0o700)
    monkeypatch.setattr(os, "getuid", lambda: tmp_path.stat().st_uid + 1)
    assert cache.user_cache() is None


@pytest.mark.skipif(len(cpu.buildable_levels()) == 1, reason="only x86 has several levels")
@pytest.mark.parametrize(
    ("lacking", "model", "level"),
    [
        ("nothing", "znver4", "avx512"),
        ("avx512bw", "knl", "avx2-pext"),
        ("avx512f", "znver2", "avx2"),
        ("avx512f", "generic", "avx2"),  # Hygon
        ("nothing", "generic", "avx512"),
        ("bmi2", "bdver2", "baseline"),
    ],
)
def test_instructions_that_are_missing_or_slow_are_never_chosen(monkeypatch, lacking, model, level):
    features = {name: name != lacking for name in cpu.LEVELS[-1].needs}
    monkeypatch.setattr(cpu.llvm, "get_host_cpu_features", lambda: features)
    monkeypatch.setattr(cpu.llvm, "get_host_cpu_name", lambda: model)
    monkeypatch.delenv(cpu.LEVEL_VARIABLE, raising=False)
    assert chosen_level().name == level
    if level != "avx512":
        monkeypatch.setenv(cpu.LEVEL_VARIABLE, "avx512")
        with pytest.raises(ValueError, match="runs only"):
            chosen_level()


def test_a_refused_cpu_level_ends_the_engine_with_the_reason(tmp_path):
    client = start(tmp_path, KINGSNAKE_CPU="avx1024")
    client.send("uci", "isready")
    assert "this CPU runs only" in client.until("info string ERROR")[-1]
    assert client.process.wait(PATIENCE) == 1
    client.kill()
    assert_refused(kingsnake("bench", env={**os.environ, "KINGSNAKE_CPU": "avx1024"}), "runs only")


def test_an_editor_s_hidden_file_is_no_source(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SOURCE_ROOT", tmp_path)
    for name in "rules.py", ".#rules.py", "._rules.py":
        (tmp_path / name).touch()
    assert cache.Program(object, (".",)).sources == ["rules.py"]


@pytest.mark.full
def test_a_truncated_cache_is_rebuilt(warm_cache):
    (stored,) = warm_cache.iterdir()
    stored.write_bytes(stored.read_bytes()[:5000])
    assert [compiles(start(warm_cache)) for _ in range(2)] == [True, False]


@pytest.mark.full
def test_it_works_without_a_cache_that_it_can_write(tmp_path):
    (tmp_path / "file").touch()
    assert compiles(start(tmp_path / "file" / "cache"))


@pytest.mark.full
def test_quit_is_obeyed_while_compiling_and_a_killed_compiler_leaves_no_harm(tmp_path):
    with start(tmp_path) as client:
        client.send("uci", "isready")
        client.until("info string compiling")
        while not list(tmp_path.glob("*.lock")):
            time.sleep(0.05)
        (compiler,) = psutil.Process(client.process.pid).children()
        compiler.suspend()
    compiler.kill()
    assert not list(tmp_path.glob("*.kernels"))
    assert compiles(start(tmp_path))


@pytest.mark.full
def test_sixteen_first_starts_share_one_compilation(tmp_path):
    log = tmp_path / "log"
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "def spy(event, details):\n"
        "    if event == 'import' and details[0] == 'numba':\n"
        f"        with open({str(log)!r}, 'a') as file: file.write('x')\n"
        "sys.addaudithook(spy)"
    )
    clients = [start(tmp_path / "cache", PYTHONPATH=str(tmp_path)) for _ in range(16)]
    for client in clients:
        client.send("isready")
    for client in clients:
        with client:
            client.until("readyok")
            assert client.ask("go perft 2")[-1] == "Nodes searched: 400"
    assert log.read_text() == "x"


@pytest.mark.full
def test_where_stored_code_cannot_be_loaded_the_engine_compiles_by_itself(warm_cache, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from compiler.native import MachineCode\n"
        "def refuse(*given): raise RuntimeError('no such relocation')\n"
        "MachineCode.from_object_file = refuse"
    )
    assert compiles(start(warm_cache, PYTHONPATH=str(tmp_path)))


@pytest.mark.full
def test_code_that_fails_its_trial_is_neither_stored_nor_used(tmp_path):
    copy_sources(tmp_path)
    source = tmp_path / "search" / "trial.py"
    source.write_text(source.read_text().replace("197_281", "0"))
    client = start(tmp_path / "cache", tmp_path)
    client.send("isready")
    assert "wrong results" in client.until("info string ERROR")[-1]
    assert client.process.wait(PATIENCE) == 1
    client.kill()
    assert not list(tmp_path.rglob("*.kernels"))


@pytest.mark.full
def test_where_the_compiler_process_fails_the_engine_says_why_and_compiles_by_itself(tmp_path):
    (tmp_path / "filelock.py").write_text("raise OSError('no locks')")  # only the child imports it
    with start(tmp_path / "cache", PYTHONPATH=str(tmp_path)) as client:
        lines = client.ask("go perft 2")
    assert ("OSError: no locks" in lines[1], errors(lines)) == (True, [])
    assert lines[-1] == "Nodes searched: 400"
    assert not list(tmp_path.rglob("*.kernels"))


@pytest.mark.full
@pytest.mark.parametrize("level", [level.name for level in supported_levels()])
def test_every_cpu_level_plays_identically(level):
    done = kingsnake("bench", env={**os.environ, "KINGSNAKE_CPU": level})
    assert done.stdout.splitlines()[-1].startswith(f"{EXPECTED_NODES} nodes")
