"""The project map: a model supplies notes on files, and this package does all the bookkeeping.

Invariant: nothing here is imported until a map is used. Everything blocks, and runs in a thread.
"""
