"""Running claims: each is a task, done in a worker process that the limits can stop."""
