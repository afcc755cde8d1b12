"""After any series of changes, the graph equals a new index of the same files.

Each module in `samples/` is one language's project: `FILES` maps a path to the contents that it may
have, the first of which it starts with. Set HISTORY_SEEDS to try more series than the usual one.
"""

import os
import random
import runpy
import shutil
from pathlib import Path

import pytest

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.py"))
SEEDS = range(int(os.environ.get("HISTORY_SEEDS", "1")))
ROUNDS = 12


class Developer:
    """Changes a project at random, and keeps a log to show with a failure."""

    def __init__(self, project, sample, seed, git):
        self.project = project
        self.root = project.root
        self.sample = sample
        self.random = random.Random(seed)
        self.log = []
        self.habits = [self.edit] * 6 + [self.restore] * 2
        self.habits += [self.copy, self.delete, self.move, self.delete_folder, self.move_folder, self.ignore]
        self.habits += [self.stage] * git

    def act(self):
        habit = self.random.choice(self.habits)
        self.log.append(f"{habit.__name__} {habit()}")

    def edit(self):
        name = self.random.choice(list(self.sample))
        version = self.random.randrange(len(self.sample[name]))
        if self.random.random() < 0.5:
            self.project.write({name: self.sample[name][version]})
        else:  # As editors save.
            self.project.write({f"{name}~": self.sample[name][version]})
            (self.root / f"{name}~").replace(self.root / name)
        return name, version

    def restore(self):
        """Put back what is gone or ignored, or there would soon be nothing left to link."""
        for file in self.files():
            if file.name == ".gitignore":
                file.unlink()
        self.project.write({name: texts[0] for name, texts in self.sample.items() if not (self.root / name).exists()})

    def copy(self):
        return self.relocate(self.files(), shutil.copyfile)

    def move(self):
        return self.relocate(self.files(), os.rename)

    def move_folder(self):
        return self.relocate(self.folders(), os.rename)

    def delete(self):
        if file := self.pick(self.files()):
            file.unlink()
        return file

    def delete_folder(self):
        if folder := self.pick(self.folders()):
            shutil.rmtree(folder)
        return folder

    def ignore(self):
        folder = self.pick([self.root, self.root, *self.folders()])
        names = sorted({part for name in self.sample for part in name.split("/")})
        rules = [self.random.choice(["{}", "{}", "/{}", "{}/", "!{}"]).format(self.pick(names)) for _ in range(3)]
        (folder / ".gitignore").write_text("\n".join(rules))
        return folder, rules

    def stage(self):
        command = self.pick([("add", "--force", "."), ("rm", "-r", "--force", "--cached", "--ignore-unmatch", ".")])
        self.project.git(*command)
        return command

    def relocate(self, sources, how):
        if source := self.pick(sources):
            name = self.pick([source.name, f"other_{source.name}"])
            target = self.pick([self.root, self.root / "new" / "deep", *self.folders()]) / name
            if not target.exists() and not target.is_relative_to(source):
                target.parent.mkdir(parents=True, exist_ok=True)
                how(source, target)
                return source, target
        return None

    def pick(self, choices):
        return self.random.choice(choices) if choices else None

    def files(self):
        return [path for path in self.paths() if path.is_file()]

    def folders(self):
        return [path for path in self.paths() if path.is_dir()]

    def paths(self):
        return sorted(path for path in self.root.rglob("*") if not path.is_relative_to(self.root / ".git"))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_history_does_not_show(watching, daemon, new_project, sample, seed):
    watcher = watching.env["CG_WATCHER"]
    git = (seed % 2 == 0) == (watcher == "inotify")  # One seed tries both kinds of folder, and two try every pair.
    files = runpy.run_path(str(sample))["FILES"]
    project = new_project(watching, {name: texts[0] for name, texts in files.items()}, git=git)
    reference = new_project(daemon, root=project.root)  # Another daemon, which rebuilds every time.
    project.client.init()
    reference.client.init()
    developer = Developer(project, files, f"{seed} {watcher}", git)
    links_seen = set()
    for _ in range(ROUNDS):
        for _ in range(developer.random.choice([1, 1, 2, 5])):
            developer.act()
        graph = list(project.client.export())
        assert reference.client.index().rebuilt
        assert graph == list(reference.client.export()), "\n".join(developer.log)
        if git:
            shown = project.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").decode().split("\0")
            suffixes = {Path(file).suffix for file in project.files()}
            sources = {file for file in shown if Path(file).suffix in suffixes and (project.root / file).is_file()}
            assert project.files() == sources, "\n".join(developer.log)
        links_seen.add(frozenset((edge["source"], edge["target"]) for edge in graph if edge["type"] == "edge"))
    assert len(links_seen) > 2, "the sample's versions must change its links"
