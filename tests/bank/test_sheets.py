"""Sheets and cells as people and spreadsheets save them."""

from fractions import Fraction
from math import inf
from unicodedata import normalize

import pytest

from verifier.bank.answers import Bank
from verifier.language.errors import PuzzleError
from verifier.language.puzzle import read_puzzle
from verifier.run.planning import claim_tasks
from verifier.run.tasks import Options


def raised(error):
    raise error


def tasks(bank, id_, like="0", rest='claims = [{that = "answer == 1"}]'):
    puzzle = read_puzzle(f'kind = "counting"\nid = "{id_}"\nparams.answer = {like}\n{rest}')
    return list(bank.answered(puzzle, claim_tasks(puzzle, "p", {}, Options()), raised))


def answer(bank, id_="q", like="0"):
    return tasks(bank, id_, like)[0].params["answer"]


@pytest.fixture
def sheet(tmp_path):
    def save(text, name="a.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return Bank(str(tmp_path / name), **options)

    return save


def with_cell(cell):
    return 'id,answer\nq,"{}"\n'.format(cell.replace('"', '""'))


CLEAN = "id,note,answer\na,é,7/36\nb,,0.194\nc,,4.382\n"
SAVED = {
    "clean": (CLEAN,),
    "mark": (CLEAN.replace("\n", "\r\n"), "a.csv", "utf-8-sig"),
    "code page": (CLEAN, "a.csv", "cp1252"),
    "unicode text": (CLEAN.replace(",", "\t"), "a.txt", "utf-16"),
    "unmarked unicode": (CLEAN, "a.csv", "utf-16-be"),
    "utf-32": (CLEAN, "a.csv", "utf-32"),
    "a stray NUL": (CLEAN.replace("é", "\0"),),
    "padded with NULs": (CLEAN + "\0" * 99,),
    "old line ends": (CLEAN.replace("\n", "\r"),),
    "semicolons": ("sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),),
    "title": ("Our bank, 2026,\n,,\n" + CLEAN.replace("\nb", "\n,,\n\nb") + ",,\n",),
    "headings": (CLEAN.replace("id,note,answer", " ID , Note , Answer "),),
    "header again": (CLEAN.replace("\nb", "\nid,note,answer\nb"),),
    "closing commas": (CLEAN.replace("\n", ",\n").replace("answer,", "answer"),),
    "two lines": (CLEAN.replace("é", '"one,\ntwo"'),),
    "repeated row": (CLEAN + "b,,19.4%\n",),
    "a long cell": (CLEAN.replace("é", "x" * 140_000),),
    "loose quotes": (CLEAN.replace("é", '"Two" dice').replace("b,,", 'b,5" nails,'),),
    "commas in a heading": (CLEAN.replace(",", ";").replace("note", "a, b, c, d"),),
    "semicolons in a heading": (CLEAN.replace("note", "a; b; c; d"),),
    "a heading of two lines": (CLEAN.replace("note", '"a\nnote"'),),
    "ids last": ('"answer"|"id"\n7/36|a\n0.194|b\n4.382|c',),
    "pages": ("id,answer,page\na,7/36,120\nb,0.194,121\nc,4.382,122\n",),
    "titled table": (
        '{"title": "x", "id": 1, "by": {}, "answers": {"a": "7/36", "b": 0.194, "c": 4.382}}',
        "a.json",
    ),
    "table": ('{"a": "7/36", "b": 0.194, "c": {"answer": 4.382}}', "a.json"),
    "list": (
        '{"name": "x", "rows": [{"id": "a", "answer": "7/36"}, {"id": "b", "answer": 1.94e-1},'
        '{"id": "c", "answer": "4.382"}]}',
        "a.json",
    ),
    "lines": (
        '{"id": "a", "answer": "7/36"}\n{"id": "b", "answer": 0.194}\n{"id": "c", "answer": 4.382}',
        "a.jsonl",
    ),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(sheet, saved):
    bank = sheet(*saved)
    wanted = [Fraction(7, 36), Fraction(194, 1000), Fraction(4382, 1000)]
    assert [answer(bank, id_) for id_ in "abc"] == wanted
    assert not bank.unmatched()


NUMBERS = {
    Fraction(7, 36): ["7/36", " 7 / 36 ", "'7/36", '="7/36"', "=7/36", "0 7/36", "7⁄36", "７/３６"],
    Fraction(1, 8): ["0.125", ".125", "0,125", "12.5%", "12,5\xa0%", "1.25E-01", "⅛", "+0.1250"],
    Fraction(-3, 2): ["-1.5", "−1,5", "-1 1/2", "-1½", "-3/2", "-$1.50", "-1,50 €"],
    Fraction(2469, 2): ["1,234.5", "1.234,5", "1\u202f234,5", "1'234.5", "1234.500"],
    1234567: ["1,234,567", "1.234.567", "1 234 567", "1234567.0", "1.234567E+06"],
    10**30 + 1: [str(10**30 + 1)],
    inf: ["inf", "∞", r"$\infty$"],
    Fraction(1, 6): [r"\frac{1}{6}", r"$\dfrac16$", r"\(\tfrac{ 1 }{ 6 }\)", "$1/6$", "$$ 1/6 $$"],
    Fraction(-5, 4): [r"-\frac{5}{4}", r"\frac{-5}{4}", r"$-1\frac{1}{4}$", r"\boxed{-125\%}"],
    40320: [r"$40\,320$", "$40{,}320.0$", r"\$40320"],
}


@pytest.mark.parametrize("value", NUMBERS, ids=str)
def test_numbers_are_read_exactly(sheet, value):
    for cell in NUMBERS[value]:
        read = answer(sheet(with_cell(cell)))
        assert (read, type(read)) == (value, type(value)), cell


REFUSED = {
    "--decimal-mark": ["1,234", "12,345%"],
    "date": ["Jul-36", "1-Feb", "01.Feb", "02/01/2026", "2026-01-02", "01.02.2026", "01/02"],
    "shortens": ["1.23457E+11"],
    "NUL byte": ["7/3\x006"],
    "formula": ["=B2/C2", "=1+1"],
    "spreadsheet's error": ["#DIV/0!", "#N/A", "####"],
    "mixed number": ["1 234/567", "1 3/2"],
    "not a number": ["10²", "(5)", "5-", "--5", "1,2,3", "1 2", "%", "-", "nan", "about 3", "1k"],
    "is not a number": [r"\frac{1}{2}3", r"2\frac{-1}{6}", r"$\sqrt{2}$", "$1$2$"],
    "exactly": ["1e9999"],
    "longer": ["9" * 5000],
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_doubtful_cell_is_refused_with_its_row(sheet, reason):
    for cell in REFUSED[reason]:
        with pytest.raises(PuzzleError, match=f"a.csv:3: row 3: .*{reason}"):
            answer(sheet("Title\n" + with_cell(cell)))


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ('id,answer\nq,"1,234"', ".", 1234),
        ('id,answer\nq,"1,234"', ",", Fraction("1.234")),
        ("id;answer\nq;1.234", ",", 1234),
        ("id;answer\nq;1.234\nr;0.5", None, Fraction("1.234")),
        ("id;answer\nq;1,234\nr;0,5", None, Fraction("1.234")),
        ("id;answer\nq;1.234", None, None),
        ("id;answer\nq;1.234\nr;0,5", None, None),
        ("id;answer\nq;1,234\nr;0,5\ns;0.5", None, None),
        ('id,answer\nq,"1,234"\nr,0.5', None, None),
        ('id,answer\nq,"1,234"\nr,"1,2"', None, None),
        ("id;answer\nq;0,5", ".", None),
        ("id\tanswer\nq\t1,326\nr\t2,3", None, None),
        ("id\tanswer\nq\t1,326\nr\t0,194", None, Fraction("1.326")),
        ("id,answer\nq,5.040\nr,3.628.800", None, None),
        ("id;answer\nq;5,040\nr;3,628,800\ns;0,5", None, None),
        ('id,answer\nq,5.040\nr,"[""3.628.800""]"', None, None),
        ("id,answer\nq,5.040\nr,3.628.800", ",", 5040),
    ],
)
def test_a_mark_before_three_digits(sheet, text, mark, value):
    bank = sheet(text, decimal_mark=mark)
    if value:
        assert answer(bank) == value
    else:
        with pytest.raises(PuzzleError, match=r"row 2: .*decimal.mark"):
            answer(bank)


def test_a_cell_is_read_like_the_placeholder(sheet):
    assert answer(sheet(with_cell("No")), like="true") is False
    assert answer(sheet(with_cell("007")), like='""') == "007"
    halves = (1, Fraction(1, 2), Fraction(1, 3))
    assert answer(sheet(with_cell('[1, 0.5, "1/3"]')), like="[0]") == halves
    assert answer(sheet('{"q": [[1], "a", true]}', "a.json"), like="[]") == ((1,), "a", True)
    long = "0.1000000000000000000001"
    assert answer(sheet(f'{{"q": {long}}}', "a.json")) == Fraction(long)


@pytest.mark.parametrize(
    ("saved", "like", "message"),
    [
        (("id,answer\nq,0,194\n",), "0", "row 2: this row has 3 cells"),
        (("id,answer,note\nq,0,194,\nr,1,\n",), "0", "row 2: this row has 4 cells"),
        (("id,answer,source\nq,1,024,\n",), "0", "row 2: this row has 4 cells"),
        (("id,text,answer,source\nq,Add 3, 4,7,\n",), "0", "row 2: this row has 5 cells"),
        (("id,answer,source\nq,1,024\nr,5,040\n",), "0", "row 2: .*`1,024`, split"),
        (("id,answer,source\nq,1/1,326\nr,7,book\n",), "0", "row 2: .*`1/1,326`, split"),
        (("id,answer,source\nq,3,5\nr,7\n",), "0", "row 2: .*`3,5`, split"),
        (("id,answer,,\nq,0,194,\n",), "0", "row 2: .*`0,194`, split"),
        (('id,text,answer\nq,"Open,1\nr,"Shut",2\n',), "0", "csv:2: row 2: .*never closed"),
        (('id,answer,note\nq,1,"Open\nr,2,\n',), "0", "csv:2: row 2: .*never closed"),
        (('id,answer\nq,"12',), "0", "csv:2: row 2: .*never closed"),
        (('id,text,answer\nq,"Open,1\nq,Of 5",2\n',), "0", "row 2: .*closed only on line 3"),
        (("null", "a.json"), "0", "expected a list or a table"),
        (("7", "a.json"), "0", "expected a list or a table"),
        (('{"q": null}', "a.json"), "0", "row 1: the answer is null"),
        (('{"q": [1, null]}', "a.json"), "0", "row 1: .*not a number"),
        (('[{"id": "q", "answer": 1, "answer": 2}]', "a.json"), "0", "2 columns `answer`"),
        (('[{"id": "q", "solution": 1}]', "a.json"), "0", "found `id`, `solution`"),
        (('{"q": true}', "a.json"), "0", "not a number"),
        (('{"q": NaN}', "a.json"), "0", "not a number"),
        (('{"q": 1,\n}', "a.json"), "0", "a.json:.*not valid JSON.*drop the comma"),
        (('```json\n{"q": 1}\n```', "a.json"), "0", "code fence"),
        (('// checked\n{"q": 1}', "a.json"), "0", "no comments"),
        (("\n", "a.json"), "0", "file is empty"),
        (("[1]", "a.json"), "0", "row 1: expected an object"),
        (("Bank\nNo.;Solution\n1;2\n",), "0", "found `No.`, `Solution`; name others"),
        (("id,answer,Answer\nq,1,2\n",), "0", "2 columns `answer`"),
        (("id,answer\n",), "0", "no answers"),
        (("PK\x03\x04", "a.xlsx"), "0", "workbook"),
        (("id,answer\nq,é\n", "a.csv", "cp1252"), '""', "row 2: .*not UTF-8"),
        (("id,answer\nq,maybe\n",), "true", "not true or false"),
        (("id,answer\nq,1\n",), "[0]", "not a list"),
    ],
)
def test_mistakes_in_a_sheet(sheet, saved, like, message):
    with pytest.raises(PuzzleError, match=message):
        answer(sheet(*saved), like=like)


def test_a_stray_quote_does_not_give_a_row_the_next_ones_answer(sheet):
    with pytest.raises(PuzzleError, match="closed only on line 3"):
        answer(sheet('id,text,answer\ndice-1,"Open,1\ncoins-12,Of 5",2\n'), "dice-1")
    assert answer(sheet('id,text,answer\ndice-1,"One, two\nthree, four",2\n'), "dice-1") == 2


def test_a_number_beside_an_answer_is_not_always_its_tail(sheet):
    for rows in ("q,7,120\nr,8,121", 'q,"7",120', "q,7, 120", "q,7,2019\nr,8,book"):
        assert answer(sheet(f"id,answer,source\n{rows}")) == 7


@pytest.mark.parametrize(
    ("saved", "like", "values"),
    [
        (("id,answer\nq,1\nq,\nq,2\nq,100%\n",), "0", [1, 2]),
        (('{"q": 1, "q": 2}', "a.json"), "0", [1, 2]),
        (('[{"id": "q", "answer": [1, "4/2", 2.0]}]', "a.json"), "0", [1, 2]),
        ((with_cell('["1/2", 3]') + "q,4",), "0", [Fraction(1, 2), 3, 4]),
        ((with_cell('["a", "b"]'),), '""', ["a", "b"]),
        ((with_cell("[1, 2]"),), '""', ["[1, 2]"]),
        ((with_cell("[1, 2]"),), "[0]", [(1, 2)]),
        ((with_cell("[[1, 2], [3]]"),), "[0]", [(1, 2), (3,)]),
        ((with_cell("[[1, 2], [3]]"),), "[[0]]", [((1, 2), (3,))]),
    ],
)
def test_each_accepted_answer_has_its_own_tasks(sheet, saved, like, values):
    assert [task.params["answer"] for task in tasks(sheet(*saved), "q", like)] == values


def test_an_empty_list_is_no_answer(sheet):
    assert "is empty" in tasks(sheet('{"q": []}', "a.json"), "q")[0].withheld


@pytest.mark.parametrize("in_file", ["NFC", "NFD"])
@pytest.mark.parametrize("in_sheet", ["NFC", "NFD"])
def test_accents_are_equal_however_they_are_composed(sheet, in_file, in_sheet):
    bank = sheet(normalize(in_sheet, "id,Réponse\né-1,Zoë\n"), answer_column="réponse")
    id_, name = (normalize(in_file, text) for text in ("é-1", "Zoë"))
    (task,) = tasks(bank, id_, '""', f"claims = [{{that = \"answer == '{name}'\"}}]")
    assert task.params["answer"] == name


def test_only_a_few_unmatched_rows_are_named(sheet):
    (sentence,) = sheet("id,answer\n" + "".join(f"q{n},1\n" for n in range(1096))).unmatched()
    assert sentence.startswith("1,096 rows with no file: q0 (row 2), ")
    assert sentence.endswith("q4 (row 6), and 1,091 more")


def test_ids_that_became_numbers(sheet):
    bank = sheet("No.,Key\n7,1\n17.0,2\n1.1,3\n08,4\n8,5\n", id_column="no.", answer_column="key")
    assert [answer(bank, id_) for id_ in ("007", "17", "08", "8")] == [1, 2, 4, 5]
    assert "no row with the id `1.10`; row 4 has `1.1`" in tasks(bank, "1.10")[0].withheld
    with pytest.raises(PuzzleError, match="row 2: the id `7` may be `007` or `7`"):
        answer(bank, "7")


def test_only_the_claims_that_rest_on_a_missing_answer_are_withheld(sheet):
    def withheld(id_, domain):
        rest = f"""
            define.same = "lambda x: x == answer if x == 0 else same(x - 1)"
            state.x = "{domain}"
            claims = [
                {{that = "same(1)"}},
                {{that = "count() == 1"}},
                {{that = "1 == 1"}},
                {{that = "answer < 3", for.answer = [1, 2]}},
            ]"""
        return [task.goal for task in tasks(bank, id_, rest=rest) if task.withheld]

    bank = sheet("id,answer\nempty,\nfull,1\n")
    assert withheld("absent", "bool") == withheld("empty", "bool") == withheld("", "bool") == [1]
    assert withheld("absent", "range(answer + 1)") == [1, 2]
    assert withheld("full", "range(answer + 1)") == []
    with pytest.raises(PuzzleError, match="no claim checks the answer in row 3"):
        tasks(bank, "full", rest='claims = [{that = "answer == 1", for.answer = [1]}]')
