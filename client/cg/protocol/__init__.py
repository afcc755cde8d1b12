"""What client and daemon agree on. Imports nothing here, so that the shim pays only for what it uses."""
