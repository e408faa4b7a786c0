"""No text, however near to a real proof, refutes a formula that has a model."""

import random
from collections import Counter
from itertools import product

import pytest

from tests.soundness.forgery import garbled
from verifier.compile.cnf import Cnf
from verifier.engines.engine import Effort
from verifier.engines.sat import decide
from verifier.kernel.evidence import Rejected
from verifier.kernel.judge import MALFORMED
from verifier.kernel.lrat import check_refutation


def satisfiable(clauses):
    variables = sorted({abs(literal) for clause in clauses for literal in clause})
    models = map(set, product(*((v, -v) for v in variables)))
    return any(all(model.intersection(clause) for clause in clauses) for model in models)


def test_a_proof_never_refutes_a_satisfiable_neighbour():
    seen = Counter()
    for seed in range(100):
        rng, cnf = random.Random(seed), Cnf()
        variables = [cnf.fresh(str(i)) for i in range(6)]
        while satisfiable(cnf.clauses):
            cnf.add(*(rng.choice([v, -v]) for v in rng.sample(variables, rng.choice([2, 3, 3]))))
        proof = decide(cnf, Effort())
        check_refutation(cnf.clauses, proof)
        for _ in range(30):
            clauses, text = [list(clause) for clause in cnf.clauses], proof
            rng.choice(clauses).append(rng.choice([1, -1]) * rng.choice(variables))
            for _ in range(rng.randrange(3)):
                text = garbled(rng, text)
            if satisfiable(clauses):
                seen["forgeries"] += 1
                with pytest.raises((Rejected, *MALFORMED)):
                    check_refutation(clauses, text)
    assert seen["forgeries"] > 200
