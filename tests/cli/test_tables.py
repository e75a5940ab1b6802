"""Tables through `chernoff` and `identify`."""

from pathlib import Path

import pytest

ROWS = "{}A,4,0\n{}B,2,0\n{}C,4,1\n{}D,1,1\n"


@pytest.mark.parametrize(
    ("text", "query", "best", "note"),
    [
        (",name,eye,ear\n" + ROWS.format("0,", "7,", "2,", "3,"), "eye=4 ear=0", "A\t100%", "row index: column 1"),
        ('"",who,eye,ear\n' + ROWS.format("1,", "2,", "3,", "4,"), "eye=4 ear=0", "A\t100%", "row index: column 1"),
        ("user_id,name,eye,ear\n" + ROWS.format("9,", "5,", "3,", "4,"), "eye=4 ear=0", "A\t100%", "ID: user_id"),
        ("id,eye\n17,blue\n23,brown\n", "eye=brown", "23\t100%", ""),
        ('name,height\nA,"1,200"\nB,"1,650"\nC,980\n', "height=1200", "A\t100%", ""),
        ('name,height\nA,"1,200"\nB,"1,650"\nC,980\n', "height=1,650", "B\t100%", ""),
        ("name;price\nA;1.234,5 €\nB;(2)\nC;free\n", "price=1234.5", "A\t100%", ""),
        ("name;price\nA;1.234,5 €\nB;(2)\nC;free\n", "price=-2", "B\t100%", ""),
        ("name,rh,eye\nA,-,\nB,+,2\n", "rh=-", "A\t100%", ""),
        ("name,eye,ear\nA,-,1\nB,blue,2\n", "ear=1", "A\t100%", "unknown in eye: '-'"),
        ("name,beard\nA,FALSE\nB,TRUE\n", "beard=yes", "B\t100%", ""),
        ("name,eye\nA,1\nB,2\nTotal,3\n", "eye=3", "no match", "Total 3"),
    ],
)
def test_identify_reads_cells_as_chernoff_does(run, text, query, best, note):
    Path("t.csv").write_text(text, "utf-8")
    assert note in run("identify enrol t.csv --out g.npz").err
    assert run(f"identify match g.npz {query}").out.splitlines()[0] == best


def test_identify_takes_the_layout_and_an_id_that_is_wanted(run):
    Path("t.txt").write_text("Title\nname:zip:size\nA:02134:1,200\nB:90210:1,650\n")
    run("identify enrol t.txt --out g.npz --header 2 --separator : --decimal , --keep ZIP")
    assert run("identify match g.npz zip=02134 size=1.2").out == "A\t100%\n"
    assert run("identify match g.npz size=1200").err == "Nobody has size=1200.\n"


def test_chernoff_leaves_out_ids_unless_they_are_weighted(run):
    Path("t.csv").write_text("name,Id,zip,a\nA,11,02134,1\nB,15,90210,2\nC,12,10001-1234,5\nD,14,60614,3\nE,9,1,3\n")
    assert "Left out, as an ID: Id, zip." in run("chernoff t.csv --out a.svg").err
    err = run("chernoff t.csv --out a.svg --weight id=1 --weight zip=0").err
    assert "Left out, as of weight 0: zip." in err and "Id" not in err and "5 faces" in err


def test_chernoff_takes_the_layout(run):
    Path("t.csv").write_text("1:5\n2:3\n7:4\n")
    assert "2 faces" in run("chernoff t.csv --out a.svg --separator : --header 1").err
    assert run("chernoff t.csv --out a.svg --separator : --header none").err.startswith("3 faces")
