import numpy as np
import pytest

from grouper import GrouperError, read_table

SAME = {
    "plain": "x,y,angle\n1.5,2,0.25\n3,4,-1\n",
    "excel": "\ufeffsep=;\r\nX;Y;Angle\r\n1,5;2;0,25\r\n3;4;-1\r\n;;\r\n",
    "no header": "1.5,2,0.25\n3,4,-1\n",
    "no header, decimal commas": "1,5;2;0,25\n3;4;-1\n",
    "quoted decimal commas": 'x,y,angle\n"1,5",2,"0,25"\n3,4,-1\n',
    "numpy": "# x y angle\n1.5e0 2.0e0 2.5e-1\n3 4 -1\n# done\n",
    "aligned": "    x   y  angle\n  1.5   2   0.25\n    3   4     -1\n",
    "pandas": ",angle,y,x,note\n0,0.25,2,1.5,a\n1,-1,4,3,b\n",
    "r": '"x" "y" "angle"\n"1" 1.5 2 0.25\n"2" 3 4 -1\n',
    "title": "Sample 4\t\t\n\t\t\nx (µm)\ty (µm)\ttheta\n1.5\t2\t0.25\n3\t4\t-1\n",
    "degrees": "x,y,angle (deg)\n1.5,2,14.323945\n3,4,-57.29578\n",
}
REFUSED = {
    "": "empty",
    "x,y\n1,2\n": "no columns x, y and angle",
    "row,col,phi\n1,2,3\n": "must be named x, y and angle",
    "x,y,angle,x\n1,2,3,4\n": "two columns are named x",
    "x,y,angle\n1,2,3\n#N/A,2,3\n": "line 3: x is '#N/A'",
    "x,y,angle\n1,,3\n": "line 2: y is missing",
    "x,y,angle\n1,2,nan\n": "line 2: angle is 'nan'",
    "x,y,angle\n1,5,2,5,0,25\n": "line 2 has 6 cells",
    'x,y,angle\n"1,234",2.5,1\n': "decimal mark",
    "x,y,angle\n1,2,170\n": "--angle-unit",
    "x,y,angle,strength\n1,2,1,-1\n": "negative",
    "x\0,\0y\0": "UTF-8",
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return read_table(tmp_path / "table.csv", **options)

    return read


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_saved_forms_give_the_same_edgelets(read, text):
    edgelets = read(text)
    np.testing.assert_allclose(np.c_[edgelets.xy, edgelets.angle], [[1.5, 2, 0.25], [3, 4, -1]], atol=1e-6)


@pytest.mark.parametrize(("text", "cause"), REFUSED.items())
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(GrouperError, match=cause):
        read(text)


def test_optional_columns_and_a_stated_unit(read):
    edgelets = read("x,y,angle,polarity,strength\n1,2,90,-3,7\n", angle_unit="degrees")
    assert (edgelets.angle[0], edgelets.polarity[0], edgelets.strength[0]) == (np.pi / 2, -1, 7)


def test_a_header_alone_is_no_edgelets(read):
    assert len(read("x,y,angle\n")) == 0
