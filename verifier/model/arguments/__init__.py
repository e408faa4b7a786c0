"""What an author's argument means, by the reference evaluator.

probe         one move and one draw at a time, where there are too many to list
induction     when an argument is valid, and the flaws that make it invalid
conclusions   what a valid argument may show, and the questions which that settles
nearby        a few states that play reaches, with the way to each
"""
