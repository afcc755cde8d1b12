"""The analysing process: measure files, join the measures to the graph, and run the detectors."""
