"""The puzzle language: reading a file, and the reference evaluator that defines its meaning.

Reading
    document, keys      from bytes to TOML tables that know their lines, and each key's value
    layout, kinds       every key that a file may have, and every question that it may ask
    syntax, resolver    from an expression's text to a checked `tree`
    puzzle              the whole file, with the `solutions` that `solution_reader` reads
    errors, limits      how input is refused: for `cycles`, `numerals` and `written_moves` too
    comments, one_claim the file's text, as a certificate holds it
    json_schema         the keys, for an editor

Values
    values              what there is, in what order, and how it is written
    domains, weights    what a variable, a pick or a draw ranges over, which may be `endless`
    intervals           numbers that are known only by bounds
    operations          each strict operation by name, from `operators`, `arithmetic` and `integers`

Meaning
    evaluator           of a tree, with `closures`; `setting` is all that it needs from outside
    remembering, depth  work that it need not repeat, and calls that nest deeply
    instance            of the rules: the starts, the legal moves and what comes of each
    questions           a question that a claim meets, with its arguments checked
"""
