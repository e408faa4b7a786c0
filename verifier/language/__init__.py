"""The puzzle language: reading a file, and the reference evaluator that defines its meaning."""
