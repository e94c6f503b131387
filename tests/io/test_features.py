import numpy as np
import pandas as pd
import pytest

from grouper import GrouperError, read_features

VALUES = [[36, 1.65], [41, np.nan], [29, 1.8]]
NAMES = ["Ada", "Ben", "Cy"]
COLUMNS = ["age", "height"]


@pytest.mark.parametrize(
    ("text", "columns", "names"),
    [
        ("age,height\n36,1.65\n41,\n29,1.8\n", COLUMNS, None),
        ("36,1.65\n41,NA\n29,1.8\n", None, None),
        ("# age height\n36 1.65\n41 nan\n29 1.8\n", COLUMNS, None),
        ("Survey;;\n\nname;age;height\nAda;36;1,65\nBen;41;#N/A\nCy;29;1,8\n", COLUMNS, NAMES),
        (",age,town,height,who\n0,36,Rome,1.65,Ada\n1,41,Rome,,Ben\n2,29,Rome,1.8,Cy\n", COLUMNS, NAMES),
        ('"age" "height"\n"Ada" 36 1.65\n"Ben" 41 NA\n"Cy" 29 1.8\n', COLUMNS, NAMES),
        ("patient_id,age,height\n7,36,1.65\n19,41,\n4,29,1.8\n", COLUMNS, ["7", "19", "4"]),
    ],
)
def test_saved_forms_give_the_same_measurements(tmp_path, text, columns, names):
    (tmp_path / "people.csv").write_text(text)
    found = read_features(tmp_path / "people.csv")
    np.testing.assert_array_equal(found.values, VALUES)
    assert [None if one is None else one.tolist() for one in (found.columns, found.names)] == [columns, names]


@pytest.mark.parametrize(("name", "write"), [("a.parquet", "to_parquet"), ("a.xlsx", "to_excel")])
def test_binary_tables(tmp_path, name, write):
    getattr(pd.DataFrame(VALUES, NAMES, COLUMNS), write)(tmp_path / name)
    found = read_features(tmp_path / name)
    np.testing.assert_array_equal(found.values, VALUES)
    assert (found.names.tolist(), found.columns.tolist()) == (NAMES, COLUMNS)


def test_the_numbers_that_pandas_puts_over_columns_are_no_row(tmp_path):
    values = np.random.default_rng(0).normal(size=(20, 3)).round(4)
    pd.DataFrame(values).to_csv(tmp_path / "a.csv", index=False)
    np.testing.assert_array_equal(read_features(tmp_path / "a.csv").values, values)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,town\nAda,Rome\nBen,Oslo\n", "no column of measurements"),
        ("a,b\n1,2\n3,about 4\n5,6\n", "line 3: b is 'about 4'"),
        ("who,a,b\nx,1,2\ny,3,4\nz,5,7\nTotal,9,13\n", "line 5 holds the totals"),
    ],
)
def test_refusals_name_the_cause(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(GrouperError, match=cause):
        read_features(tmp_path / "a.csv")
