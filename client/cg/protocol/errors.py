"""The errors that users see. Each message names the cause and the cure, and is shown as it is."""


class OperationError(Exception):
    """An operation could not be done."""


class UsageError(OperationError):
    """The request itself is wrong, whatever the state of the workspace."""


class DaemonError(OperationError):
    """The daemon could not be started, reached or stopped, or it went away before it answered."""
