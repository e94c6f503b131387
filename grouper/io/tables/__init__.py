"""What every reader of a table shares.

`reading.read_rows` turns a file of any table format into a `Table` of text cells. For text, `text` decodes it, `layout`
finds the delimiter and the header, and `delimited` splits it. `numbers`, `names` and `header` say what cells hold.
"""
