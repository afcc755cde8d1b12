"""Whether a `#[cfg(...)]` holds.

Invariant: the configuration is that of `cargo test` on Linux for amd64, with the default features.
"""

import re
from collections.abc import Collection

_TOKEN = re.compile(r'\w+(?:\s*=\s*"[^"]*")?\s*\(?|\)')
_SET = {
    "unix", "test", "true", "debug_assertions", 'target_os="linux"', 'target_family="unix"', 'target_arch="x86_64"',
    'target_env="gnu"', 'target_endian="little"', 'target_pointer_width="64"', 'target_vendor="unknown"',
    'panic="unwind"', 'target_feature="sse"', 'target_feature="sse2"',
}  # fmt: skip
_FOR_TESTS = re.compile(r"(?:^|all\((?:[^()]|\([^()]*\))*?)\s*\btest\s*(?:[,)]|$)")


def holds(condition: str, features: Collection[str]) -> bool:
    groups: list[tuple[str, list[bool]]] = [("all(", [])]
    for spaced in _TOKEN.findall(condition):
        token = "".join(spaced.split())
        if token.endswith("("):
            groups.append((token, []))
        elif token != ")":
            key, _, value = token.partition("=")
            is_set = value.strip('"') in features if key == "feature" else token in _SET or key == "target_has_atomic"
            groups[-1][1].append(is_set)
        elif len(groups) > 1:
            operator, operands = groups.pop()
            groups[-1][1].append(any(operands) if operator == "any(" else all(operands) != (operator == "not("))
    return all(groups[0][1])


def needs_test(condition: str) -> bool:
    """Whether it is `test`, or `all(test, ...)`."""
    return bool(_FOR_TESTS.match(condition))
