"""One self-contained HTML page in which to review a batch's results.

A worker makes a card of each result, in `cards`. Then `page` puts the cards into one file with `page.html`,
`style.css` and the scripts in `scripts/`.
"""
