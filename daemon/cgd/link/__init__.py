"""The facts of many files, to edges. Names no language, and owns no state that outlives a job."""
