"""Run files: a world's start, its commands and its snapshots. docs/runs.md has the format."""

SUFFIX = ".clump"
