"""Vectors of code, for search by meaning.

Invariant: the daemon imports only `settings`, `jobs`, `process` and `embedder`. Models, the network
and the stored vectors are touched in processes of their own, which run `cgd.embeddings.worker`.
"""
