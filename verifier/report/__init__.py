"""Showing results: to a terminal, and as JSON, JUnit, Markdown and HTML.

wording, recital, published, numbers   the sentences that every output shares
explain, blocks, pictures              the evidence, in words and boards
terminal, notebook, grids              for the screen
data, junit, spreadsheet               for other programs
site, claims, reading, commands        what a report says, as a `page`; `index` lists them
markdown, html, charts                 how a page is written
quoting, markup, paths, naming         what keeps users' text and paths safe there
"""
