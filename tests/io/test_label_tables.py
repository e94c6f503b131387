import numpy as np
import pytest

from grouper import GrouperError, read_truth

NAMES = np.array(["a", "b", "c"])


@pytest.fixture
def read(tmp_path):
    def read(text, names):
        (tmp_path / "truth.csv").write_text(text)
        return read_truth(tmp_path / "truth.csv", names).tolist()

    return read


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1\n2\n0\n", None),
        ("label\n1.0\n2\nFALSE\n", None),
        ("node,label\n2,0\n0,1\n1,2\n", None),
        ("vertex;community\n3;0\n1;1\n2;2\n", None),
        (",node,label\n0,2,0\n1,0,1\n2,1,2\n", None),
        ("node,label\nc,0\na,1\nz,5\nb,2\n", NAMES),
        ("label,who\n0,c\n1,a\n2,b\n", NAMES),
        ("c 0\na 1\nb 2\n", NAMES),
    ],
)
def test_labels_follow_their_nodes(read, text, names):
    assert read(text, names) == ["1", "2", "0"]


@pytest.mark.parametrize(
    ("text", "names", "cause"),
    [
        ("node,label\na,1\nb,2\n", NAMES, "'c' has no label"),
        ("node,label\na,1\nb,2\nc,1\na,2\n", NAMES, "line 5: the node 'a' has a second"),
        ("node,label\na,1\nb,NA\nc,1\n", NAMES, "line 3: the label is missing"),
        ("node,label\nc,0\na,1\nb,2\n", None, "has no names"),
    ],
)
def test_refusals_name_the_cause(read, text, names, cause):
    with pytest.raises(GrouperError, match=cause):
        read(text, names)
