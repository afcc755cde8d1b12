"""`make demo`: index a project, and ask real questions about its most widely called function."""

import os
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from cg.client import Client

SCRIPTS = Path(sys.executable).parent


def show(*words: str) -> None:
    print(f"\n$ {shlex.join(['cg', *words])}", flush=True)
    if exit_status := subprocess.run([SCRIPTS / "cg", *words], check=False).returncode:
        sys.exit(exit_status)


def most_widely_called(client: Client) -> tuple[str, str] | None:
    """Return the name and id of the symbol that the most files call."""
    symbols = {}
    calling_files = defaultdict(set)
    edges = []
    for record in client.export():
        if record["type"] == "symbol":
            symbols[record["id"]] = record["name"], record["file"]
        elif record["type"] == "edge" and record["kind"] == "calls":
            edges.append((record["source"], record["target"]))
    for source, target in edges:
        calling_files[target].add(symbols[source][1])
    if not calling_files:
        return None
    chosen = max(calling_files, key=lambda target: len(calling_files[target]))
    return symbols[chosen][0], chosen


def main(project: str) -> None:
    root = os.path.abspath(os.path.expanduser(project))
    show("init", root)
    os.chdir(root)
    show("status", ".")
    show("files", "--limit", "10")
    if chosen := most_widely_called(Client()):
        name, symbol = chosen
        show("query", name, "--limit", "5")
        show("node", symbol, "--limit", "10")
        show("callers", symbol, "--limit", "8")
        show("impact", symbol, "--depth", "2", "--limit", "8")
    cg, cgd, shim = (shlex.quote(str(SCRIPTS / script)) for script in ("cg", "cgd", "cg-mcp"))
    print("\nThe daemon is still running, and keeps this graph up to date.")
    print(f"  Ask more:            {cg} --help")
    print(f"  Give an editor:      {shim} --project {shlex.quote(root)}")
    print(f"  Forget the project:  {cg} remove {shlex.quote(root)}")
    print(f"  Stop the daemon:     {cgd} stop")


if __name__ == "__main__":
    main(sys.argv[1])
