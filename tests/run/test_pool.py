import psutil
import pytest

from tests.shell import DIE, ENDLESS
from verifier.language.puzzle import read_puzzle
from verifier.run.pool import Pool
from verifier.run.tasks import Options, Task

PUZZLE = read_puzzle(DIE)


def task(expression, **options):
    return Task(PUZZLE, "die", {}, expression, Options(**options))


def test_outcomes_come_in_order_and_workers_end_with_the_pool():
    before = set(psutil.Process().children())
    tasks = [task(ENDLESS, time_limit=0.8), *(task(f"{n} * expected_cost()") for n in range(4))]
    with Pool(2) as pool:
        first, *rest = (done.result for _, done in pool.run(tasks))
        workers = set(psutil.Process().children()) - before
    assert not first.known
    assert [answer.value for answer in rest] == [0, 6, 12, 18]
    assert workers
    assert not any(worker.is_running() for worker in workers)


def test_an_abandoned_task_never_answers_for_the_next():
    def interrupted():
        yield task(ENDLESS)
        raise KeyboardInterrupt

    with Pool(2) as pool:
        with pytest.raises(KeyboardInterrupt):
            next(pool.run(interrupted()))
        assert pool.run_one(task("2")).result.value == 2


def test_a_result_larger_than_a_pipe_arrives_whole():
    with Pool() as pool:
        assert pool.run_one(task("[3 ** 99999 + i for i in range(99)]")).result.value == tuple(
            3**99999 + i for i in range(99)
        )
