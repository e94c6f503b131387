"""One self-contained HTML page in which to review a batch's results.

A worker makes a card of each result, in `cards`. Then `page` puts the cards into one file with `page.html`,
`styles/` and `scripts/`. The scripts share one scope, and `main.js` starts them.
"""
