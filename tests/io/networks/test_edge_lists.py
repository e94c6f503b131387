import logging

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from grouper import GrouperError, read_matrix
from grouper.io.tables import text

LINKS = [("ann", "bob", 2.5), ("bob", "cy", -1.0), ("cy", "ann", 0.5), ("di", "ann", 4.0), ("bob", "di", 3.0)]
ROWS = "".join(f"{source},{target},{weight}\n" for source, target, weight in LINKS)
PAIRS = "".join(f"{source},{target}\n" for source, target, _ in LINKS)
UNWEIGHTED = [(source, target, 1) for source, target, _ in LINKS]


def links_of(network):
    entries, names = network.matrix.tocoo(), network.names.tolist()
    return sorted((names[j], names[i], w) for i, j, w in zip(entries.row, entries.col, entries.data, strict=True))


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "links.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return links_of(read_matrix(tmp_path / "links.csv"))

    return read


@pytest.mark.parametrize("heading", ["sentiment", "jaccard_index", "time_together", "keyword_overlap", "Gewicht"])
def test_the_one_column_of_numbers_is_the_weight(read, heading):
    assert read(f"source,target,{heading}\n{ROWS}") == sorted(LINKS)


@pytest.mark.parametrize(("heading", "start"), [("timestamp", 1_700_000_000), ("year", 2001), ("edge_id", 1)])
def test_dates_and_identifiers_are_no_weights(read, heading, start):
    rows = "".join(f"{line},{start + number}\n" for number, line in enumerate(PAIRS.split()))
    assert read(f"source,target,{heading}\n{rows}") == sorted(UNWEIGHTED)


@pytest.mark.parametrize("header", ["follower,followed", "citing,cited", "User A Name,Friend Name", "Von,Nach"])
def test_unknown_headings_are_no_nodes(read, header):
    assert read(f"{header}\n{PAIRS}") == sorted(UNWEIGHTED)


@pytest.mark.parametrize(("header", "spread"), [("caller,callee", 1), ("owner,contact", 1_000_003)])
def test_numbered_nodes_under_unknown_headings(read, header, spread):
    ring = [(1 + spread * node, 1 + spread * ((node + 1) % 20)) for node in range(20)]
    links = read(f"{header}\n" + "".join(f"{source},{target}\n" for source, target in ring * 2))
    assert links == sorted((str(source), str(target), 2) for source, target in ring)


def test_winners_receive_the_support(read):
    assert read(f"winner,loser,goals\n{ROWS}") == sorted((loser, winner, w) for winner, loser, w in LINKS)


def test_joined_files_repeat_their_header(read):
    assert read(f"source,target,weight\n{ROWS}" * 2) == sorted((s, t, 2 * w) for s, t, w in LINKS)


def test_spellings_of_a_number_are_one_node(read):
    assert read("source,target\n2,10\n1.0E+01,2E+00\n") == [("10", "2", 1), ("2", "10", 1)]


def test_na_is_a_name_among_names(read):
    assert read("source,target\nNA,ZA\n") == [("NA", "ZA", 1)]


def test_names_that_look_alike_are_pointed_out(read, caplog):
    with caplog.at_level(logging.WARNING, "grouper"):
        assert len(read("source,target\nAnn,Bob\nBob,ANN\n")) == 2
    assert "'ANN' and 'Ann'" in caplog.text


REFUSED = {
    f"source,target,correlation\nann,cy,NA\n{ROWS}": "line 2: the weight is 'NA'",
    f"boss,worker\n{PAIRS}": "could be a header or a link",
    "source,target,met\na,b,1999\nb,c,2004\n": "could hold weights or times",
    "source,target\n1,2\nNA,3\n": "line 3: the source is missing",
    "source,target\na,b\nb,#REF!\n": "line 3: the target is missing",
    "source;target;count\na;b;2.367\nb;c;911\n": "2.367 on line 2",
    'source,target\na,"b\nb,c\nc,d\n': "never closed",
    "source,target\n" + "".join(f"a{i},b\n" for i in range(999)) + f"b,{'x' * 50_000}\n": "50,000 characters",
    "source,target\nJosé,b\n".encode("cp1252"): "not UTF-8",
    "source,target\na,b\n".encode("utf-16"): "not UTF-8",
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.items(), ids=REFUSED.values())
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(GrouperError, match=cause):
        read(content)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("highs", [(80, 200, 100), (100, 100, 100), (6, 6, 6)])
def test_measurements_are_not_links(read, seed, highs):
    rows = np.random.default_rng(seed).integers(1, highs, (90, 3))
    with pytest.raises(GrouperError, match="--features"):
        read("age,income,score\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))


NAMES = st.text('ab ,;"é', min_size=1, max_size=5).map(lambda name: f"n{name}n")


@settings(max_examples=40, derandomize=True, deadline=None, phases=[Phase.generate])
@given(st.dictionaries(st.tuples(NAMES, NAMES), st.integers(1, 99), min_size=1, max_size=12), st.sampled_from(",;\t"))
def test_any_names_survive_quoting_and_blocks(tmp_path_factory, weights, delimiter):
    def quoted(name):
        return '"' + name.replace('"', '""') + '"'

    rows = [("source", "target", "weight"), *((quoted(s), quoted(t), str(w)) for (s, t), w in weights.items())]
    path = tmp_path_factory.getbasetemp() / "quoted.csv"
    path.write_text("\n".join(map(delimiter.join, rows)), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK", 64)
        assert links_of(read_matrix(path)) == sorted((*pair, weight) for pair, weight in weights.items())
