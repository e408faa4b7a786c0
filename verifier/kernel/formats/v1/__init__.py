"""Version 1, which is only read. Each kind has a module with `read(question, data) -> Proof`."""
