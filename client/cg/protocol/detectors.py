"""The smell detectors, by name.

Invariant: names are public, in settings, comments and SARIF, so one may be added but never removed.
A detector fires when its measure is over its threshold.
"""

from typing import Literal, NamedTuple

Level = Literal["function", "class", "project"]
Category = Literal["size_metric", "abstraction_misuse_metric", "dependency_structure_metric"]


class Detector(NamedTuple):
    name: str
    level: Level
    category: Category
    threshold: int
    measure: str
    """What is counted."""
    remedy: str
    by_default: bool = True


_SIZE: Category = "size_metric"
_ABSTRACTION: Category = "abstraction_misuse_metric"
_DEPENDENCY: Category = "dependency_structure_metric"

# fmt: off
DETECTORS = {each.name: each for each in (
    Detector("long_method", "function", _SIZE, 70, "lines of code",
             "Move each of its steps into a function with a name."),
    Detector("long_parameter_list", "function", _SIZE, 6, "required positional parameters",
             "Pass the values that belong together as one object, or make the options keyword-only."),
    Detector("high_cyclomatic_complexity", "function", _SIZE, 20, "independent paths",
             "Give each case or check a function of its own, which can be tested alone."),
    Detector("too_many_branches", "function", _SIZE, 12, "branching statements",
             "Split it by case, or look the cases up in a table.", by_default=False),
    Detector("deep_nesting", "function", _SIZE, 5, "levels of nesting",
             "Return or continue early, and move the inner blocks into functions."),
    Detector("switch_statements", "function", _ABSTRACTION, 9, "arms on one subject",
             "Look the handler up in a table, or let each kind carry its own behaviour."),
    Detector("message_chains", "function", _DEPENDENCY, 2, "other types reached through",
             "Ask the nearest object for what is wanted, or pass it in.", by_default=False),
    Detector("primitive_obsession", "function", _ABSTRACTION, 4, "positional parameters of primitive types",
             "Give the values types of their own, or gather them in a record, so that none is swapped.",
             by_default=False),
    Detector("excessive_comments", "function", _SIZE, 20, "lines of comments",
             "Let names say what the comments do, and move the background to the documentation.", by_default=False),
    Detector("large_class", "class", _SIZE, 30, "methods with logic",
             "Move each group of methods that serves one purpose into a class of its own."),
    Detector("large_class_size2", "class", _SIZE, 50, "methods and fields",
             "Move the fields that change together, with their methods, into a class.", by_default=False),
    Detector("high_lcom", "class", _ABSTRACTION, 1, "unconnected groups of methods",
             "Make each group, with its fields, a class.", by_default=False),
    Detector("high_cbo", "class", _DEPENDENCY, 25, "other classes used",
             "Split it by the collaborators that each part needs.", by_default=False),
    Detector("feature_envy", "class", _ABSTRACTION, 5, "members of one other class",
             "Move the method, or the part that reads them, to that class.", by_default=False),
    Detector("middle_man", "class", _ABSTRACTION, 4, "methods that only forward",
             "Let callers use the object behind it."),
    Detector("temporary_field", "class", _ABSTRACTION, 2, "fields that one method alone uses",
             "Make them local variables, or delete them.", by_default=False),
    Detector("deep_inheritance", "class", _DEPENDENCY, 5, "levels of base classes",
             "Merge the levels that add little, or hold an object instead of inheriting from it.", by_default=False),
    Detector("cyclic_dependency", "project", _DEPENDENCY, 1, "modules that depend on each other",
             "Cut that import: move what it brings in to a module that both sides can use."),
    Detector("deferred_cycle", "project", _DEPENDENCY, 1, "modules that depend on each other",
             "Move what both sides need to a module of its own, and import that at the top.", by_default=False),
    Detector("hub_like_dependency", "project", _DEPENDENCY, 15, "modules on each side",
             "Part what others need from what needs others, so that changes stop passing through it.",
             by_default=False),
    Detector("unstable_dependency", "project", _DEPENDENCY, 40, "points more unstable",
             "Have it depend on an interface that the unstable module implements.", by_default=False),
    Detector("orphan_module", "project", _DEPENDENCY, 0, "lines of code",
             "Delete it, or use it."),
    Detector("long_file", "project", _SIZE, 1000, "lines of code",
             "Split it by topic."),
    Detector("god_object", "project", _SIZE, 50, "public functions",
             "Split the module by what its users take from it.", by_default=False),
    Detector("data_clumps", "project", _ABSTRACTION, 3, "parameters that travel together",
             "Gather them in one object, and pass that."),
    Detector("duplicate_code", "project", _ABSTRACTION, 9, "repeated lines",
             "Keep one copy, in a function that takes what differs."),
    Detector("scattered_functionality", "project", _ABSTRACTION, 2, "modules with their own version",
             "Keep one version, in a module that all can import."),
    Detector("shotgun_surgery", "project", _DEPENDENCY, 10, "files that a new signature would change",
             "Put a narrower function in front of it, or pass one object.", by_default=False),
    Detector("dead_code", "project", _ABSTRACTION, 0, "unused lines",
             "Delete it."),
    Detector("unused_export", "project", _ABSTRACTION, 0, "unused lines",
             "Delete it, unless code outside this project uses it.", by_default=False),
)}
# fmt: on

OTHER_NAMES = {
    "divergent_change": "high_lcom",
    "high_fan_out": "hub_like_dependency",
    "high_loc": "long_file",
    "high_mpc": "high_cbo",
    "high_nom": "large_class",
    "high_rfc": "high_cbo",
    "high_wac": "large_class_size2",
    "high_wmpc": "large_class",
    "inappropriate_intimacy": "feature_envy",
    "redundant_abstractions": "scattered_functionality",
}

LEFT_OUT = {
    "alternative_classes": "classes with like methods are most often one protocol's implementations",
    "data_class": "a record without behaviour is a design, not a fault",
    "high_fan_in": "being much used is what a shared module is for",
    "high_noc": "the number of classes measures a project's size, not its health",
    "high_nocc": "many small classes, such as exceptions, belong in one module",
    "improper_api_usage": "calling one function often says nothing of how it is called",
    "lazy_class": "exceptions, markers and records are small on purpose",
    "parallel_inheritance": "it can be told only by a likeness of names",
    "speculative_generality": "empty hooks and unused parameters serve subclasses outside the project",
}


def own_name(name: str) -> str:
    return OTHER_NAMES.get(name, name)
