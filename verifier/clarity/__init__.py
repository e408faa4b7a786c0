"""Whether a file says what its author meant. No verdict rests on this, and `check` never runs it.

A file that can be read two ways is refused, with the place and both spellings:
    sorts, inference    what sort of value each part of an expression may have
    wording             refusals of expressions, by those sorts
    rules               refusals of rules, for the question that is asked of them
    plays, evidence     where those look for a state that play reaches: a sample, and the proof
    reached             what they may ask of a proof, which `games` and `packed` answer

A file that has one reading, but an unlikely one, gets a warning:
    vacuity             rules that leave nothing to prove
    slips               parts that look like a common mistake
"""
