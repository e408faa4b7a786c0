"""Evidence about processes."""

from verifier.kernel.proofs.bounds import Valuations

Evidence = Valuations
