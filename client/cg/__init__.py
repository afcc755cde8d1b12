"""The command line and the Python client. Imports nothing, because the shim passes through here."""
