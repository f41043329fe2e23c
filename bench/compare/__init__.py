"""weft-compare, the project's one measuring harness. docs/compare.md describes it."""
