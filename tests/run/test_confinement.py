import sys
from contextlib import suppress
from importlib import import_module

import pytest

from verifier.run.confinement import Overdue, processor_limit


def test_a_limit_waits_for_an_import_to_finish(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("for _ in range(3 * 10**6): pass")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(Overdue), processor_limit(0.005):
        while True:
            import_module("slow_to_load")
    assert sys.modules.pop("slow_to_load")._ == 3 * 10**6 - 1


def test_work_that_swallows_the_alarm_is_stopped_all_the_same():
    with pytest.raises(Overdue), processor_limit(0.01):
        with suppress(Overdue):  # as a finalizer does
            while True:
                pass
        while True:
            pass
