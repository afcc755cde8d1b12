"""All SQL that the indexer runs."""
