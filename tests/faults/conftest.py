"""The plugin would run these files as tests. `../test_faults.py` says what each must do."""

collect_ignore_glob = ["*.toml"]
