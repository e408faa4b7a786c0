"""What each kind of puzzle means, by the reference evaluator."""
