"""The real `submetric study serve`, and the guide's own Caddyfile in front of it, on loopback."""

import os
import re
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from chromium import program

GUIDE = Path(__file__).parents[2] / "docs" / "guides" / "invite.md"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)


@contextmanager
def serving(study, *options, port=0):
    command = [Path(sys.executable).with_name("submetric"), "study", "serve", study.path]
    with subprocess.Popen(
        [*command, "--port", str(port), *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as run:
        try:
            address = run.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:"), address or run.stderr.read()
            yield run, address
        finally:
            run.kill()


class Proxy:
    """It serves `origin`, from the page at `page_port`. A client that has `trust` accepts it."""

    def __init__(self, folder):
        self.port, self.page_port = free_port(), free_port()
        self.origin, self.log = f"https://localhost:{self.port}", folder / "caddy.log"
        self._root = folder / "caddy/pki/authorities/local/root.crt"

    def is_up(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)) as plain:
            self.trust = ssl.create_default_context(cafile=self._root)
            self.trust.wrap_socket(plain, server_hostname="localhost").close()
            return True
        return False

    def serving(self, study):
        return serving(study, "--proxy", self.origin, port=self.page_port)


@contextmanager
def proxying(folder):
    proxy = Proxy(folder)
    (shown,) = re.findall(r"(?s)```text\n(.*?)```", GUIDE.read_text(encoding="utf-8"))
    assert "bind 127.0.0.1" in shown
    ports = {"8443": proxy.port, "8765": proxy.page_port}
    (folder / "Caddyfile").write_text(re.sub("8443|8765", lambda m: str(ports[m[0]]), shown))
    homes = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    command, settings = [program("caddy"), "run"], os.environ | homes
    with (
        proxy.log.open("w") as log,
        subprocess.Popen(command, cwd=folder, env=settings, stdout=log, stderr=log) as caddy,
    ):
        try:
            wait_until(lambda: caddy.poll() is not None or proxy.is_up())
            assert caddy.poll() is None, proxy.log.read_text()
            yield proxy
        finally:
            caddy.kill()
