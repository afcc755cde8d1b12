"""Ranking symbols and files for a text in plain words.

    asked = wording.read(snapshot, text)        its words, the symbols that it names, its stack frames
    matches = matching.Matches(snapshot, asked) how well each symbol's and file's text fits
    ranking.rank_symbols(matches)               that, with the names and the graph
    ranking.rank_files(matches)

Invariant: a score depends on the text and on the indexed files alone. Sums run in the order of the
text's words or are exact, and ties are broken by path and line, so row ids never show.
"""
