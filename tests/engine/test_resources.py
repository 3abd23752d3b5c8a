"""The limits that containers, systemd and Slurm set, in a made-up tree of control groups."""

import loky
import pytest

from engine import resources
from engine.resources import require_memory, usable_cores

MB = 1 << 20
VERSION_2 = {
    "self": "0::/slurm/job/step\n",
    "slurm/cpu.max": "800000 100000\n",
    "slurm/job/cpu.max": "250000 100000\n",
    "slurm/job/memory.max": f"{100 * MB}\n",
    "slurm/job/memory.stat": f"anon {30 * MB}\nfile {60 * MB}\nanon_thp 0\n",
    "slurm/job/step/cpu.max": "max 100000\n",
    "slurm/job/step/memory.max": "max\n",
    "slurm/job/step/memory.stat": "anon 5\n",
    "other/cpu.max": "100000 100000\n",
}
VERSION_1 = {
    "self": "4:memory:/job/step\n2:cpu,cpuacct:/job\n1:name=systemd:/\n",
    "cpu,cpuacct/cpu.cfs_quota_us": "-1\n",
    "cpu,cpuacct/cpu.cfs_period_us": "100000\n",
    "cpu,cpuacct/job/cpu.cfs_quota_us": "150000\n",
    "cpu,cpuacct/job/cpu.cfs_period_us": "50000\n",
    "memory/job/memory.limit_in_bytes": f"{100 * MB}\n",
    "memory/job/memory.stat": f"rss 0\ntotal_rss {30 * MB}\ntotal_rss_huge 0\n",
}
CONTAINER = {  # which sees its own group as the root, but under the host's name for it
    "self": "0::/docker/1f2e\n",
    "cpu.max": "300000 100000\n",
    "memory.max": "max\n",
    "memory.high": f"{100 * MB}\n",
    "memory.stat": f"anon {30 * MB}\n",
}


@pytest.fixture
def groups(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "_MEMBERSHIPS", tmp_path / "self")
    monkeypatch.setattr(resources, "_CGROUPS", tmp_path)
    monkeypatch.setattr(loky, "cpu_count", lambda: 64)
    return tmp_path


@pytest.mark.parametrize("files", [VERSION_2, VERSION_1, CONTAINER])
def test_the_tightest_limit_above_the_process_holds(groups, files):
    for name, content in files.items():
        (groups / name).parent.mkdir(parents=True, exist_ok=True)
        (groups / name).write_text(content)
    assert usable_cores() == 3
    require_memory(70 * MB)
    with pytest.raises(MemoryError):
        require_memory(71 * MB)


@pytest.mark.usefixtures("groups")
def test_without_control_groups_the_machine_is_the_limit():
    assert usable_cores() == 64
    require_memory(101 * MB)
    with pytest.raises(MemoryError):
        require_memory(1 << 60)
