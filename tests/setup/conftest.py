import os
import sys
from pathlib import Path

import pytest

from support.daemon import Daemon, write_files
from support.transport import SHOP

# A stand-in for both managers. It notes each order, and runs the unit's command with the unit's variables.
_MANAGER = """\
import os, shlex, signal, subprocess, sys, time
from pathlib import Path

here, words = Path(__file__).parent, [word for word in sys.argv[1:] if word != "--user"]
with open(here / "orders", "a") as orders:
    print(*words, file=orders)
needs_runtime = "systemctl" in sys.argv[0] and "XDG_RUNTIME_DIR" not in os.environ
if needs_runtime or (here / "refuse").exists() and (here / "refuse").read_text() in ("", words[0]):
    sys.exit("Failed to connect to bus")
pid = here / "pid"
if words[0] == "start":
    unit = Path.home() / ".config/systemd/user" / words[1]
    fields = dict(line.split("=", 1) for line in unit.read_text().splitlines() if "=" in line)
    env = {"HOME": str(Path.home())} | dict(each.split("=", 1) for each in shlex.split(fields["Environment"]))
    quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    pid.write_text(str(subprocess.Popen(shlex.split(fields["ExecStart"]), env=env, **quiet).pid))
    deadline = time.monotonic() + 30
    while not Path(env["CG_HOME"], "daemon.sock").exists() and time.monotonic() < deadline:
        time.sleep(0.01)  # As for any unit of Type=notify.
elif words[0] == "stop" and pid.exists():
    os.kill(int(pid.read_text()), signal.SIGTERM)
    pid.unlink()
elif "--property=MainPID" in words:
    print(pid.read_text() if pid.exists() else 0)
"""


class StandInManager:
    def __init__(self, folder):
        self.folder = folder
        for name in ("systemctl", "launchctl"):
            write_files(folder, {name: f"#!{sys.executable} -IS\n{_MANAGER}"})
            (folder / name).chmod(0o755)
        self.env = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}

    @property
    def pid(self):
        return int((self.folder / "pid").read_text())

    def refuse(self, order=""):
        (self.folder / "refuse").write_text(order)

    def orders(self):
        """Return those given since the last call."""
        given = (self.folder / "orders").read_text().splitlines()
        (self.folder / "orders").write_text("")
        return given


@pytest.fixture
def manager(tmp_path):
    return StandInManager(tmp_path / "manager")


@pytest.fixture(scope="module")
def user():
    """A daemon whose user has no editor, whatever this machine has."""
    with Daemon() as daemon:
        daemon.start()
        daemon.env["PATH"] = str(daemon.scratch / "bin")
        yield daemon


@pytest.fixture
def project(user, tmp_path):
    """An unregistered project with an awkward name. `user` has a new HOME beside it."""
    user.env["HOME"] = str(home := tmp_path.resolve() / "home")
    home.mkdir()
    root = write_files(tmp_path.resolve() / """my "café" 100%'s""", SHOP)
    yield root
    Path(user.home, "editors.json").unlink(missing_ok=True)
    for workspace in user.client().status().workspaces:
        user.client().remove(workspace.root)
