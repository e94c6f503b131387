from grouper.io.spreadsheets import table


def test_a_table_starts_with_the_mark_that_excel_needs():
    assert table(["node"], [["José"]]).encode() == b"\xef\xbb\xbfnode\r\nJos\xc3\xa9\r"
