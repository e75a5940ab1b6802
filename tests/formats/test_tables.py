import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facespace as fs
from facespace.formats import tables
from facespace.formats.numbers import numbers_in
from facespace.formats.spreadsheet import csv_text

NAMES = ["007", "NA", "東京, 港区"]
NUMBERS = {"price": [1234.5, -2, np.nan], "open": [1, 0, 1]}
SPELLINGS = [
    'name,price,open\n007,1234.5,yes\nNA,-2,no\n"東京, 港区",,yes\n',
    "\ufeffname;price;open\r\n007;1.234,5;YES\r\n\r\nNA;-2;No\r\n;;\r\n東京, 港区;NA;yes\r\n",
    'Shops, 2026\n\nname,price,open\n007,"1,234.50",TRUE\nNA,(2),FALSE\n"東京, 港区",#N/A,TRUE\n',
    "Shops\t\t\t\nname\tprice\topen\t\n007\t1 234,5 €\t1\t\nNA\t\u22122 €\t0\t\n東京, 港区\t-\t1\t\n",
    '```\nname,price,open\n,(USD),\n007,１２３４.５,t\nNA,-2,f\n"東京, 港区",,t\nTotal,1232.5,\nSource: ours\n',  # noqa: RUF001
    "sep=;\nname; price ;open\n007; 1'234.5 ;y\nname; price ;open\nNA;-2e0;n\n東京, 港区;n/a;y",
]


def check(table):
    assert table["name"].tolist() == NAMES
    numbers = numbers_in(table[list(NUMBERS)])
    np.testing.assert_equal({name: values.tolist() for name, values in numbers.items()}, NUMBERS)


@pytest.mark.parametrize("text", SPELLINGS)
def test_text_as_people_save_it(tmp_path, text):
    (tmp_path / "t.CSV").write_bytes(text.encode())
    check(fs.read_table(tmp_path / "t.CSV"))


def test_workbook_parquet_and_array(tmp_path):
    frame = pd.DataFrame({"name": NAMES} | NUMBERS)
    frame.assign(price=["1,234.5", -2, None]).to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    frame.set_index("name").to_parquet(tmp_path / "t.parquet")
    np.save(tmp_path / "t.npy", np.eye(2))
    check(fs.read_table(tmp_path / "t.xlsx"))
    check(fs.read_table(tmp_path / "t.parquet"))
    assert fs.read_table(tmp_path / "t.npy").to_dict("list") == {"column 1": [1, 0], "column 2": [0, 1]}


@given(st.lists(st.floats(-1e7, 1e7), min_size=2, max_size=6), st.sampled_from([",.", ".,", " ,"]))
def test_any_number_in_any_convention(values, marks):
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    assert numbers_in(pd.DataFrame({"a": cells}))["a"] == pytest.approx(values, abs=0.006)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a;b\n1.234;x\n2.345;y", "'1.234' in column 'a', row 1, may have a decimal mark"),
        (b'a,b\n"1,234",x\n5,y', "may have a decimal mark"),
        (b"a,b\n1,1\n2,2\n<3,3\n4,4", "row 3 has '<3'"),
        (b"a,b\n1,2\n1,2,3\n3,4", "line 3 has 3 cells"),
        ("a,b\né,1".encode("cp1252"), "not UTF-8"),
        ("a,b\n1,2".encode("utf-16-le"), "not UTF-8"),
        (b"a,b\n", "no rows"),
    ],
)
def test_what_is_ambiguous_or_broken_says_why(tmp_path, content, cause):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(fs.InputError, match=cause):
        numbers_in(fs.read_table(tmp_path / "t.csv"))


def test_the_decimal_mark_can_be_given():
    table = pd.DataFrame({"a": ["1,234", "5"]})
    assert [numbers_in(table, mark)["a"][0] for mark in ",."] == [1.234, 1234]


def test_a_table_without_a_header_loses_no_row(tmp_path):
    (tmp_path / "t.csv").write_text("1.5,7\n2.5,3\n")
    assert numbers_in(fs.read_table(tmp_path / "t.csv"))["column 1"].tolist() == [1.5, 2.5]


def test_too_many_rows(tmp_path):
    (tmp_path / "t.csv").write_text("1\n" * (tables.MAX_ROWS + 5))
    with pytest.raises(fs.InputError, match="over the limit"):
        fs.read_table(tmp_path / "t.csv")


def test_names_do_not_become_formulas():
    assert csv_text([["=1+1", "@x", "-a", -2, "b"]]) == "'=1+1,'@x,'-a,-2,b\n"
