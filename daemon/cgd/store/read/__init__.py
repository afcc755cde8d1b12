"""All SQL that reads an index, as functions of a `Snapshot`.

Invariant: no order and no cut depends on a row id. Joins are written `CROSS JOIN`, which fixes
their order, so that a query uses the intended index without planner statistics.
"""
