"""Where a table's cells, header and data are. Each case gives the columns, the first column's cells and a note."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

import facespace as fs
from facespace.formats.identifiers import identifiers, name_column
from facespace.formats.numbers import numbers_in


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "t.csv").write_text(text, "utf-8")
        return fs.read_table(tmp_path / "t.csv", **options)

    return read


ROWS = "A,1,2\nB,3,1\nC,2,2\n"
UNNAMED = "column 1|column 2|column 3"
CASES = {
    "plain": ("name,a,b\n" + ROWS, "name|a|b", "A|B|C", None),
    "one row": ("name,a\nA,1\n", "name|a", "A", None),
    "no header": (ROWS, UNNAMED, "A|B|C", "Found no header"),
    "no header, text last": ("4.2,1.9,red\n3.8,2.4,blue\n", UNNAMED, "4.2|3.8", "Found no header"),
    "no header, counting up": ("1,2,3\n4,1,6\n7,8,2\n", UNNAMED, "1|4|7", "Found no header"),
    "no header, a gap": ("A,NA,2\nB,3,1\nC,2,2\n", UNNAMED, "A|B|C", "Found no header"),
    "no header, first cell empty": (",1.5,2\n2.5,3,1\n1.5,2,2\n", UNNAMED, "|2.5|1.5", "Found no header"),
    "no header, a title": ("My data\n1,5,2\n3,1,1\n", UNNAMED, "1|3", "My data"),
    "no header, all text": ("A,blue,big\nB,blue,small\n", UNNAMED, "A|B", "Found no header"),
    "no header, years as data": ("A,1990,2000\nB,1985,2010\n", UNNAMED, "A|B", "Found no header"),
    "all text": ("who,eye\nA,blue\nB,brown\n", "who|eye", "A|B", "Took line 1"),
    "blank heading": ("name,,b\n" + ROWS, "name|column 2|b", "A|B|C", None),
    "blank headings": ("name,,,c\nA,1,2,3\nB,3,1,5\n", "name|column 2|column 3|c", "A|B", None),
    "headings that look missing": ("name,Na,y\n" + ROWS, "name|Na|y", "A|B|C", None),
    "repeated headings": ("a,a,a (2)\n1,5,2\n3,1,1\n", "a|a (2)|a (2) (2)", "1|3", None),
    "pivot": (",1990,2005\n" + ROWS, "column 1|1990|2005", "A|B|C", "Took line 1"),
    "pivot of doses": (",0.5,2\n" + ROWS, "column 1|0.5|2", "A|B|C", "Took line 1"),
    "pivot with a corner": ("country,2010,1990\n" + ROWS, "country|2010|1990", "A|B|C", "Took line 1"),
    "pandas' numbers": ("0,1,2\n0.5,1.5,2.5\n0.1,0.2,7.5\n", "0|1|2", "0.5|0.1", "Took line 1"),
    "pandas' index and numbers": (",0,1\n0,5,7\n1,3,2\n", "column 1|0|1", "0|1", "Took line 1"),
    "R's write.table": ('"a" "b"\n"A" 1 2\n"B" 3 1\n', "column 1|a|b", "A|B", "row names"),
    "R's with tabs": ("who\ta\n1\tA\t2\n2\tB\t1\n", "column 1|who|a", "1|2", "row names"),
    "separators end the rows": ("name,a\nA,1,\nB,3,\n", "name|a", "A|B", None),
    "bars in cells": ("n,a,tags\n1,3.5,x|y\n2,4.5,y|z\n", "n|a|tags", "1|2", None),
    "bars between numbers": ("Title\nname,a,ids\nA,1,10|20|30\nB,2,11|21|31\n", "name|a|ids", "A|B", "Title"),
    "semicolons in cells, no header": ("A,1,x;y\nB,2,y;z\n", UNNAMED, "A|B", "Found no header"),
    "decimal commas, no header": ("1,5;2,5;1\n3,5;4,5;2\n", UNNAMED, "1,5|3,5", "Found no header"),
    "a comma in a heading": ("name;price, USD\nA;1,5\nB;2,5\n", "name|price, USD", "A|B", None),
    "one column": ("height\n1,5\n2,25\n", "height", "1,5|2,25", None),
    "one column of names": ("name\nAnna Berg\nBen Cole\n", "name", "Anna Berg|Ben Cole", None),
    "spaces": (" 4.2  11.9 0.7\n16.1   2.2 1.6 \n", UNNAMED, "4.2|16.1", "Found no header"),
    "spaces and commas": ("a b c\n1,5 2,5 3,5\n2,5 1,5 0,5\n", "a|b|c", "1,5|2,5", None),
    "spaces and tabs": ('18.0  8\t"ford torino"\n15.0  6\t"amc rebel"\n', UNNAMED, "18.0|15.0", "Found no header"),
    "NumPy's header": ("# a b\n1.0e+00 2.0e+00\n3.0e+00 1.0e+00\n", "a|b", "1.0e+00|3.0e+00", None),
    "spaces in cells": ("room no\tage\nRoom 12\t5\nRoom 14\t7\n", "room no|age", "Room 12|Room 14", None),
    "a line break in a cell": ('name,a,b\n"A\nB",1,2\nC,3,1\n', "name|a|b", "A\nB|C", "lines 2 to 3"),
    "inches": ('name,a\n5" nail,1\n7" nail,2\n', "name|a", '5" nail|7" nail', None),
    "short rows": ("name,a,note\nA,1\nB,3\nC,2,late\n", "name|a|note", "A|B|C", "end early"),
    "details above": ("Year,2024\nBy,Anna\nname,a,b\n" + ROWS, "name|a|b", "A|B|C", "Year 2024"),
    "a title as wide": ("Shops, 2026\n\nname,a\nA,1\nB,2\n", "name|a", "A|B", "Shops"),
    "a wider title": ("One, two, three, four\nname,a,b\n" + ROWS, "name|a|b", "A|B|C", "One two"),
    "group names": (",Body,Body\nname,a,b\n" + ROWS, "name|a|b", "A|B|C", "Body"),
    "a slip in the first row": (",a,b\nZ,<3,4\n" + ROWS, "column 1|a|b", "Z|A|B|C", None),
    "units": ("name,a,b\n,$,-\n" + ROWS, "name|a|b", "A|B|C", "units"),
    "bare units": ("a,b\nkg,m/s\n1,2\n3,1\n", "a|b", "1|3", "units"),
    "a first row of gaps": ("a,b\nNA,NA\n1,2\n3,1\n", "a|b", "NA|1|3", None),
    "summaries": ("name,a,b\n" + ROWS + "Total,6,5\nAverage,2,1.7\nSD,1,0.6\n", "name|a|b", "A|B|C", "Average"),
    "a total without a name": ("name,a,b\n" + ROWS + ",6,5\n", "name|a|b", "A|B|C", "summary"),
    "a subtotal": ("name,a,b\nZ,1,1\nSubtotal,1,1\n" + ROWS, "name|a|b", "Z|A|B|C", "Subtotal"),
    "Max is a person": ("name,a,b\n" + ROWS + "Max,3,2\nTotal,9,7\n", "name|a|b", "A|B|C|Max", "Total"),
    "a total on top": ("name,a,b\nTotal,6,5\n" + ROWS, "name|a|b", "A|B|C", "Total"),
    "a firm on top": ("name,a,b\nTotal,4,1\n" + ROWS, "name|a|b", "Total|A|B|C", None),
    "names last": ("a,name\n1,A\n3,B\n4,Total\n", "a|name", "1|3", "Total"),
    "a late category": ("a,mark\n1,Good\n3,Good\n2,Average\n", "a|mark", "1|3|2", None),
    "no header, a class": ("1,2,person\n3,1,car\n", UNNAMED, "1|3", "Found no header"),
    "pivot of steps": ("city,10,20,30\nA,4.5,1.1,7.2\n", "city|10|20|30", "A", "Took line 1"),
    "a film": ("name,a,b\n" + ROWS + "Total Recall,4,1\n", "name|a|b", "A|B|C|Total Recall", None),
    "a category": ("mark,a\nAverage,1\nGood,2\nAverage,3\n", "mark|a", "Average|Good|Average", None),
    "a last row of gaps": ("name,a,b\n" + ROWS + "D,,\n", "name|a|b", "A|B|C|D", None),
    "a footnote": ("name,a\nA,1\nB,2\nSource: ours, 2024, page 3\n", "name|a", "A|B", "Source"),
}


@pytest.mark.parametrize(("text", "columns", "first", "note"), CASES.values(), ids=CASES)
def test_rows_and_columns(read, text, columns, first, note):
    table = read(text)
    assert ("|".join(table.columns), "|".join(table.iloc[:, 0])) == (columns, first)
    assert note in " ".join(table.attrs["notes"]) if note else table.attrs["notes"] == []


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ('name\ta\tnote\nA\t4\tok\nB\t1\t"so far\nC\t3\tok\n', {}, r"line 3 \('B 1 .*opens a quote"),
        ('name,a,note\nA,4,ok\nB,1,"so far\nC,3,5"\nD,1,ok\n', {}, r"line 3 \('B,1.*opens a quote"),
        ('name,note\nA,"x\n' + "B,ok\n" * 30_000, {}, "line 2 .* open quote"),
        ("a,b;c\nd,e;f\n", {}, "--separator"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", {}, "line 3 has 2 cells"),
        ("a,b\n1,2\n", {"header": 0}, "counts from 1"),
        ("a,b\n1,2\n", {"header": 7}, "line 7 cannot be the header"),
        ("a,b\n1,2\n", {"separator": "ab"}, "one character"),
    ],
    ids=range(8),
)
def test_what_cannot_be_settled_says_why(read, text, options, cause):
    with pytest.raises(fs.InputError, match=cause):
        read(text, **options)


def test_the_header_and_separator_can_be_given(read):
    assert read("x\n\n5:7\n1:2\n", header=3, separator=":").to_dict("list") == {"5": ["1"], "7": ["2"]}
    table = read("a,b;c\nd,e;f\n", header=False, separator="semicolon")
    assert table.to_numpy().tolist() == [["a,b", "c"], ["d,e", "f"]] and table.attrs["notes"] == []


def test_a_workbook_counts_lines_as_its_sheet_does(tmp_path):
    pd.DataFrame([[5, 7], [1, 2]]).to_excel(tmp_path / "t.xlsx", header=False, index=False, startrow=2, startcol=1)
    assert len(fs.read_table(tmp_path / "t.xlsx")) == 2
    assert fs.read_table(tmp_path / "t.xlsx", header=3).to_dict("list") == {"5": [1], "7": [2]}


def test_lists_are_left_out_and_named(tmp_path):
    pd.DataFrame({"l": [[1, 2], []], "d": [{"x": 1}, None], "a": [1, 2]}).to_parquet(tmp_path / "t.parquet")
    table = fs.read_table(tmp_path / "t.parquet")
    assert list(table.columns) == ["a"] and table.attrs["notes"][0].endswith(": l, d.")


@pytest.mark.parametrize("separator", ",;\t| ")
def test_what_the_csv_module_writes_comes_back(read, separator):
    random = np.random.default_rng(0)

    def word():
        return "q{}q".format("".join(random.choice(list('xz ,;|"'), random.integers(6))))

    for count in (2, 2, 3, 3, 5, 9):
        rows = [[word(), f"{random.normal():.2f}", str(random.integers(99)), word()] for _ in range(count)]
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([["who", "a", "b", "tags"], *rows])
        assert read(text.getvalue()).to_numpy().tolist() == rows


@pytest.mark.parametrize("text", ['n,a\nA,"1,200"\nB,"1,651"\nC,980\n', "n;a\nA;1.200\nB;1.651\nC;980\n"])
def test_whole_numbers_show_that_a_mark_is_for_thousands(read, text):
    assert numbers_in(read(text))["a"].tolist() == [1200, 1651, 980]


def test_indexes_and_ids():
    ids = ["Id", "customer_id", "movieId", "userid", "ZIP", "Postal Code", "Sample code number"]
    measures = ["acid", "humid", "body mass index", "width", "year", "x", "idle"]
    table = pd.DataFrame({name: [7, 3, 9, 4] for name in ["column 1", *ids, *measures]})
    table = table.assign(dose=[1, 2, 3, 4], subject=[1, 2, 3, 4], pipe_id=[1.5, 2.25, 3, 4])
    assert identifiers(table) == {"column 1": "a row index"} | dict.fromkeys([*ids, "subject"], "an ID")
    assert identifiers(pd.DataFrame({"column 1": [7, 3, 9, 4], "column 2": 1})) == {}


def test_names_follow_an_index(read):
    assert name_column(read('"","who","a"\n"1","A",4\n"2","B",2\n')) == "who"
    assert name_column(read('"","kind","a"\n"A","x",4\n"B","y",2\n')) == "column 1"
    assert name_column(read("a,kind\n4,x\n2,y\n")) is None


def test_a_cover_sheet_is_passed_over(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"About": ["See the next sheet."]}).to_excel(book, sheet_name="Read me", index=False)
        pd.DataFrame({"name": ["Anna\xa0Berg"], "a": [1]}).to_excel(book, sheet_name="Data", index=False)
    table = fs.read_table(tmp_path / "t.xlsx")
    assert table.to_dict("list") == {"name": ["Anna Berg"], "a": [1]}
    assert table.attrs["notes"] == ["Read the sheet 'Data', not 'Read me'."]
