import io

import numpy as np
import pytest
from scipy import sparse
from scipy.io import mmwrite, savemat

from grouper import GrouperError, read_matrix

A = np.array([[0, 2, 0.5], [3, 0, -1], [0, 4, 0]])
ABC = ["a", "b", "c"]


@pytest.fixture
def read(tmp_path):
    def read(content, suffix=".csv"):
        path = tmp_path / f"matrix{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        network = read_matrix(path)
        return sparse.csr_array(network.matrix).toarray(), None if network.names is None else network.names.tolist()

    return read


def saved(write, *args, **options):
    file = io.BytesIO()
    write(file, *args, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("suffix", "content", "names"),
    [
        (".npy", saved(np.save, A.astype(">f2")), None),
        (".npz", saved(np.savez, A), None),
        (".npz", saved(np.savez, W=A, sigma=2, xy=np.ones((3, 2)), names=ABC, meta="mine"), ABC),
        *((".npz", saved(sparse.save_npz, sparse.csr_array(A).asformat(f)), None) for f in ("csr", "coo", "dia")),
        (".mtx", saved(mmwrite, A), None),
        (".mtx", saved(mmwrite, sparse.coo_array(A)), None),
        (".mat", saved(savemat, {"W": sparse.csc_array(A), "sigma": 2, "note": "text"}), None),
        (".mat", saved(savemat, {"W": A, "names": np.array(ABC, object)}), ABC),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_array_files(read, suffix, content, names):
    matrix, found = read(content, suffix)
    assert (matrix.tolist(), found) == (A.tolist(), names)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0,2,0.5\n3,0,-1\n0,4,0\n", None),
        ("\ufeff0;2;0,5\r\n3;0;-1\r\n0;4;0\r\n;;\r\n", None),
        ("# made by a script\n  0  2  0.5\n  3  0 -1\n  0  4  0", None),
        ("a,b,c\n0,2,0.5\n3,0,-1\n0,4,0\n", ABC),
        ("a,0,2,0.5\nb,3,0,-1\nc,0,4,0\n", ABC),
        (",a,b,c\na,0,2,0.5\nb,3,0,-1\nc,0,4,0\n", ABC),
        ("Trust,,,\n\nwho,a,b,c\na,0,2,0.5\nb,3,0,-1\nc,0,4,0\n", ABC),
        ('"a" "b" "c"\n"a" 0 2 0.5\n"b" 3 0 -1\n"c" 0 4 0\n', ABC),
        (",c,a,b\na,0.5,0,2\nb,-1,3,0\nc,0,0,4\n", ABC),
        (",a,b,c\n0,0,2,0.5\n1,3,0,-1\n2,0,4,0\n", ABC),
        (",0,1,2\n0,0,2,0.5\n1,3,0,-1\n2,0,4,0\n", ["0", "1", "2"]),
        ("0,1,2\n0,2,0.5\n3,0,-1\n0,4,0\n", ["0", "1", "2"]),
        (",a,b,c\na,,2,0.5\nb,3,,-1\nc,0,4,\n", ABC),
        (",2,0.5\n3,,-1\n0,4,\n", None),
        ("source,target,weight\nb,a,2\nc,a,0.5\na,b,3\nc,b,-1\nb,c,4\n", ABC),
        ("Weight;To;From\n2;a;b\n0,5;a;c\n3;b;a\n-1;b;c\n1;c;b\n3;c;b\n", ABC),
        ("citing,cited,papers\nb,a,2\nc,a,0.5\na,b,3\nc,b,-1\nb,c,4\n", ABC),
        (",src,dst,kl,year\n0,b,a,2,1999\n1,c,a,0.5,1999\n2,a,b,3,1999\n3,c,b,-1,1999\n4,b,c,4,1999\n", ABC),
        ("#b,#a,2\n#c,#a,0.5\n#a,#b,3\n#c,#b,-1\n#b,#c,4\n", ["#a", "#b", "#c"]),
        ("% a graph\n10 9 2\n4000000000 9 0.5\n9 10 3\n4000000000 10 -1\n10 4000000000 4", ["9", "10", "4000000000"]),
        (saved(np.savetxt, [[1, 0, 2], [2, 0, 0.5], [0, 1, 3], [2, 1, -1], [1, 2, 4]]), ["0", "1", "2"]),
    ],
)
def test_tables(read, text, names):
    matrix, found = read(text)
    assert (matrix.tolist(), found) == (A.tolist(), names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0\n", [[0]]),
        ("0,1\n0,0\n", [[0, 1], [0, 0]]),
        (",a,b\na,0,1\nb,2,0\n", [[0, 1], [2, 0]]),
        ("a,b\nb,a\n", [[0, 1], [1, 0]]),
        ("source,target\n0,1\n", [[0, 0], [1, 0]]),
        ("# FromNodeId\tToNodeId\n0\t1\n1\t0\n", [[0, 1], [1, 0]]),
        ("0 1\n1 2\n2 0\n", [[0, 0, 1], [1, 0, 0], [0, 1, 0]]),
        ("node1,node2,sign\nx,y,-1\n", [[0, -1], [-1, 0]]),
        ("Source,Target,Type,Id,Weight\nx,y,Undirected,0,2\n", [[0, 2], [2, 0]]),
    ],
)
def test_small_tables(read, text, expected):
    assert read(text)[0].tolist() == expected


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".csv", "1,2,3\n4,5,6\n", "square"),
        (".csv", "1,2,3,4\n5,6,7,8\n9,1,2,3\n", "square"),
        (".csv", "0.1,0.2\n0.3,0.4\n0.5,0.6\n", "square"),
        (".csv", "0,1,2\n3,0,nan\n1,2,0\n", "line 2.*'nan'"),
        (".csv", "0,1,2,1\n3,0,,1\n1,2,0,1\n1,1,1,0\n", "line 2.*missing"),
        (".csv", "0,1,2,1\n3,0,1,1\n1,2\n1,1,1,0\n", "line 3"),
        (".csv", "1,2,5\n2,3,1\n3,1,2\n", "could be a matrix or an edge list"),
        (".csv", ",a,b,c\nb,0,1,1\na,1,0,1\nd,1,1,0\n", "different nodes"),
        (".csv", "source,target,weight\na,b,1\nb,a,NA\n", "line 3: the weight"),
        (".csv", "source,target\na,b\n,a\n", "line 3: the source is missing"),
        (".csv", "source,target,calls,texts\na,b,1,2\n", "calls or texts"),
        (".csv", "source,target\nJosé,b\n".encode("latin-1"), "UTF-8"),
        (".npy", b"", "empty"),
        (".npy", "0 1\n1 0\n", "not a NumPy file"),
        (".npy", saved(np.save, A)[:-8], "truncated"),
        (".npy", saved(np.save, np.ones((2, 3))), r"square.*\(2, 3\)"),
        (".npy", saved(np.save, [[0, np.nan], [1, 0]]), "NaN at row 1, column 2"),
        (".npy", saved(np.save, sparse.csr_array(A)), "save_npz"),
        (".npz", saved(np.savez, W=sparse.csr_array(A)), "save_npz"),
        (".npz", saved(np.savez, W=A, D=A), "several.*W, D"),
        (".npz", saved(np.savez, format="csr", shape=(2, 2), data=[1], indices=[7], indptr=[0, 1, 1]), "damaged"),
        (".mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n0 1 1\n", "start at 1"),
        (".mtx", "%%MatrixMarket matrix coordinate real general\n2000000000 2000000000 1\n1 1 1\n", "limit"),
        (".mat", "# Created by Octave\n", "-v7"),
        (".mat", saved(savemat, {"W": A})[:-20], "truncated"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_bad_files_name_the_cause(read, suffix, content, cause):
    with pytest.raises(GrouperError, match=cause):
        read(content, suffix)


def test_a_comma_that_may_group_digits_is_refused(read):
    with pytest.raises(GrouperError, match="1,234 on line 2"):
        read("source;target;weight\na;b;1,234\nb;a;987\n")
    assert read("source;target;weight\na;b;1,234\nb;a;987\na;c;0,5\n")[0][1, 0] == 1.234


def test_two_spellings_of_an_accent_are_one_node(read):
    assert read("source,target\ne\u0301,b\nb,\u00e9\n")[1] == ["b", "\u00e9"]
