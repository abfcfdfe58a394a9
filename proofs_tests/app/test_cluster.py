"""`check --scheduler`, on a real cluster on loopback that is started as the guide says."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from own_files import report_of, submetric, varied, write

import submetric_spec
from submetric_checks.suite import cluster

GUIDE = (Path(__file__).parents[2] / "docs/guides/cluster.md").read_text(encoding="utf-8")
SCHEDULER, WORKER = re.findall(r"(?m)^dask .*", GUIDE)
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(ExitStack):
    """Each process has a folder of its own, so none can see the user's files."""

    def __init__(self, folders):
        super().__init__()
        self._folders = folders

    def start(self, line, *more, **environment):
        program, *words = shlex.split(line)
        command = [Path(sys.executable).with_name(program), *words, *ON_LOOPBACK, *more]
        folder, quiet = self._folders.mktemp("process"), subprocess.DEVNULL
        environment = os.environ | environment | {"TMPDIR": str(folder)}
        process = subprocess.Popen(command, cwd=folder, env=environment, stderr=quiet)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def start_scheduler(self):
        file = self._folders.mktemp("scheduler") / "address.json"
        self.scheduler = self.start(SCHEDULER, "--port", "0", "--scheduler-file", file)
        for _ in range(1200):
            if file.exists() and file.read_text().rstrip().endswith("}"):
                break
            time.sleep(0.1)
        self.address = json.loads(file.read_text())["address"]

    def start_worker(self, **environment):
        line = re.sub(r"tcp://\S+", self.address, WORKER).replace("auto", "1")
        return self.start(line, "--no-nanny", **environment)


@pytest.fixture
def dask(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Cluster(tmp_path_factory) as started:
        started.start_scheduler()
        yield started


def test_a_cluster_gives_the_local_report_and_names_what_goes_wrong(dask, tmp_path, monkeypatch):
    """One test, since a cluster takes seconds to start."""
    write(
        "halves.py",
        "import os\ndef halve(x):\n    'DOOMED' in os.environ and os._exit(1)\n    return x / 2",
    )
    write("mine.py", varied("def halve(x):\n    return x / 2", "from halves import halve"))
    words = "mine.py", "ilvento.def-4", "lemma-11", "--mutants", "--seed", 7
    remote = *words, "--scheduler", dask.address

    # The only worker dies in the middle of a task, and another joins.
    doomed = dask.start_worker(DOOMED="1")
    with ThreadPoolExecutor() as threads:
        second = threads.submit(lambda: doomed.wait(300) and dask.start_worker())
        report = report_of(*remote)
    assert (doomed.returncode, report["ok"]) == (1, True)
    assert report == report_of(*words)

    # The worker lives on, and must not keep the old file.
    write("halves.py", "def halve(x):\n    return x / 2 + 1")
    assert submetric("check", "mine.py", "--scheduler", dask.address).exit_code == 1
    second.result().kill()
    second.result().wait()

    # Its version has the same number, and one more line.
    other = shutil.copytree(Path(submetric_spec.__file__).parent, tmp_path / "other/submetric_spec")
    (other / "logic.py").write_text((other / "logic.py").read_text() + "CHANGED = True\n")
    unlike = dask.start_worker(PYTHONPATH=str(other.parent))
    result = submetric("check", *remote)
    assert (result.exit_code, result.stdout) == (2, "")
    assert re.search(r"the worker at tcp://127.* has another version of submetric", result.stderr)
    unlike.kill()
    unlike.wait()

    # The scheduler dies while the run waits for a worker.
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 3)
    monkeypatch.setattr("submetric_app.cli.runs.remark", lambda _: dask.scheduler.kill())
    result = submetric("check", *remote)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"scheduler at {dask.address} was lost" in result.stderr


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "nonsense://127.0.0.1:{}"])
def test_a_scheduler_that_cannot_be_reached_is_named(form, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        address = form.format(closed.getsockname()[1])
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.3)
    result = submetric("check", "lemma-1", "--scheduler", address)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"cannot reach a Dask scheduler at {address}" in result.stderr


def test_without_dask_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = submetric("check", "lemma-1", "--scheduler", "tcp://127.0.0.1:1")
    assert (result.exit_code, "submetric[dask]" in result.stderr) == (2, True)
