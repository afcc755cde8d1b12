"""The spaces in which Lua files publish names."""

from typing import Final

GLOBALS: Final = "globals"
CLASSES: Final = "classes"
"""Tables, by the name in their `---@class` comment."""
ADDITIONS: Final = "additions"
"""By a member's name, the stand-ins that add it to a table of another file."""
