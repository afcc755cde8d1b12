"""Install and remove the login service.

Invariant: a path reaches the daemon letter for letter, whatever it means to the manager's syntax;
and an installation that fails leaves no service, so that starting on demand goes on working.
"""

import os
import re
import shutil
from contextlib import suppress
from html import escape
from pathlib import Path

from cg.protocol import launch
from cg.protocol.errors import OperationError
from cg.protocol.managers import Manager, ManagerError, Systemd
from cg.setup.programs import program, writable
from cg.text_files import TextFile

_ON_DEMAND = "Starting on demand still works: `cg` and your editors start the daemon when they need it."
_USUAL_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


def service_files(manager: Manager) -> dict[str, str]:
    """Return the text of each of the service's files, by its path."""
    cgd, socket = program("cgd"), writable(manager.home.socket())
    variables = {"CG_HOME": writable(manager.home.folder), "PATH": writable(_search_path())}
    if isinstance(manager, Systemd):
        environment = " ".join(_quoted(f"{name}={value}") for name, value in variables.items())
        values = {"CGD": _executable(cgd), "SOCKET": socket.replace("%", "%%"), "ENVIRONMENT": environment}
    else:
        values = {name: escape(value) for name, value in {"CGD": cgd, "SOCKET": socket, **variables}.items()}
    values["NAME"] = manager.name
    return {
        file: re.sub(r"@([A-Z_]+)@", lambda blank: values[blank[1]], _template(manager.kind, Path(file).suffix))
        for file in manager.files
    }


def runs_this_installation(manager: Manager) -> bool:
    """Whether the service's files are all there, and name our own `cgd`."""
    cgd = (_executable if isinstance(manager, Systemd) else escape)(program("cgd"))
    return all(map(os.path.exists, manager.files)) and cgd in TextFile.read(Path(manager.files[0])).text


def install(manager: Manager) -> None:
    """Write, enable and start the service, in place of any daemon that is running."""
    files = service_files(manager)
    try:
        manager.reach()
    except ManagerError as error:
        raise OperationError(
            f"There is no service manager here ({error}), so nothing was installed. {_ON_DEMAND}"
        ) from error
    with launch.turn(manager.home):
        try:
            launch.retire(manager)
            for path, text in files.items():
                TextFile(Path(path)).write(text)
            manager.reload()
            manager.enable()
            manager.start()
        except OperationError as error:
            _remove(manager)
            cause = str(error).removesuffix(".")
            raise OperationError(f"The service was not installed: {cause}. See `cgd logs`. {_ON_DEMAND}") from error


def uninstall(manager: Manager) -> bool:
    """Stop and remove the service. Return whether there was one."""
    if not any(map(os.path.lexists, manager.files)):
        return False
    with launch.turn(manager.home):
        _remove(manager)
    return True


def _remove(manager: Manager) -> None:
    """The files go even if the manager is out of reach, which is when a user most wants them gone."""
    launch.retire(manager)
    with suppress(ManagerError):
        manager.disable()
    for file in filter(os.path.lexists, manager.files):
        try:
            os.unlink(file)
        except OSError as error:
            raise OperationError(f"Cannot remove {file}: {error.strerror}. Put that right, and try again.") from error
    with suppress(ManagerError):
        manager.reload()


def _template(kind: str, suffix: str) -> str:
    here = Path(__file__).parent
    folder = here / kind if (here / kind).is_dir() else here.parents[2] / kind  # In a wheel, or in a checkout.
    return (folder / f"codegraphd{suffix}").read_text(encoding="utf-8")


def _search_path() -> str:
    """A manager's own PATH may lack the user's git, which is the one program that the daemon looks for."""
    git = shutil.which("git")
    return os.pathsep.join(dict.fromkeys([*([os.path.dirname(os.path.abspath(git))] if git else []), *_USUAL_PATH]))


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _executable(path: str) -> str:
    """systemd refuses some characters in a program's path, though not in an argument."""
    if re.search(r"""["'\\$*?\[]""", path):
        return """/bin/sh -c 'exec "$$@"' sh """ + _quoted(path.replace("$", "$$"))
    return _quoted(path)
