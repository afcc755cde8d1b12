"""Seeded damage to texts, for hypothesis.

`make soak` draws twenty times as many examples. FUZZ_SCALE sets that factor, and FUZZ_SEED picks other ones.
"""

import os
import re

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st

from support.faults import scaled

SCALE = int(os.environ.get("FUZZ_SCALE", scaled(1, 20)))
_SEED = int(os.environ.get("FUZZ_SEED", "0"))
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
_STRANGERS = [*"()[]{}<>\"'`\\/.,:;=*&?!@#$%|-~^\n\t é\u2028\u202e\U0001f600\x1b", "..", "/*", "0", "-1", "9" * 30]

# A text has thousands of places, so hypothesis draws the seed of its damage, which there is no point in shrinking.
randoms = st.randoms(use_true_random=True)
words = st.text(max_size=20) | st.lists(st.sampled_from([*_STRANGERS, "\0", "a", "AND", "\\x80"])).map("".join)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)


def fuzz(examples):
    """Decorate a test that has `given`."""
    chosen = settings(
        max_examples=examples * SCALE,
        deadline=None,
        database=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: seed(_SEED)(chosen(test))


def mutated(text, random):
    """Return a text as it might be in the middle of an edit, or after a bad merge."""
    tokens = _TOKEN.findall(text) or [""]
    for _ in range(random.choice([1, 1, 2, 4, 12])):
        start, other = random.randrange(len(tokens)), random.randrange(len(tokens))
        end = start + random.choice([1, 1, 1, 2, 5, 20])
        kept = tokens[start:end]
        choices = [[], [], kept * 2, kept[::-1], [tokens[other]], tokens[other : other + 8] + kept]
        tokens[start:end] = random.choice([*choices, [random.choice(_STRANGERS), *kept]]) or [""]
    return "".join(tokens[: random.randrange(len(tokens)) + 1] if random.random() < 0.1 else tokens)


def with_a_wrong_value(document, value, random):
    """Return JSON or TOML data with one part, at any depth, replaced."""
    if not document or not isinstance(document, dict | list) or random.random() < 0.15:
        return value
    changed = document.copy()
    place = random.choice(list(document) if isinstance(document, dict) else range(len(document)))
    changed[place] = with_a_wrong_value(document[place], value, random)
    return changed


def faults_logged(daemon):
    """Return the logs' tracebacks. A fault that costs only one file or one connection shows nowhere else."""
    logs = "".join(file.read_text(errors="replace") for file in sorted((daemon.home / "logs").iterdir()))
    return logs[logs.index("Traceback") :][:6000] if "Traceback" in logs else ""
