import unicodedata
import zipfile

import numpy as np
import openpyxl
import pytest
from generate import write_wordlist
from scipy.special import entr
from shared import SHARED, needs_shared, reference_rows, wordlist

import cogtree
from cogtree import CogtreeError

CLEAN = """ID\tDOCULECT\tCONCEPT\tFORM\tCOGID
1\tNA\thand\tnan\t1
2\tNA\thand\tmão\t10
3\tProvençal\thand\tman\t2
4\tProvençal\tdog\tcan\t1
5\tOld Norse\tdog\thundr\t3
"""


def read_bytes(tmp_path, content):
    (tmp_path / "words.tsv").write_bytes(content)
    return cogtree.read(tmp_path / "words.tsv")


def test_cells_are_sets_of_classes(tmp_path):
    data = read_bytes(tmp_path, CLEAN.encode())
    assert [language.name for language in data.languages] == ["NA", "Old Norse", "Provençal"]
    assert [concept.classes for concept in data.concepts] == [("1", "3"), ("1", "2", "10")]
    assert data.cell("NA", "hand") == {"1", "10"}
    assert data.cell("NA", "dog") == set()
    assert data.binary.tolist() == [[2, 2, 1, 0, 1], [0, 1, 2, 2, 2], [1, 0, 0, 1, 0]]
    assert data.words[0].form == "nan"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\t", ",").encode(),
        CLEAN.replace("\t", ";").encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n\t\t\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\t", " \t ").encode(),
        CLEAN.replace("DOCULECT", "Doculect").replace("COGID", "cogid").encode(),
        CLEAN.replace("\t1\n", "\t1.0\n").encode(),
        CLEAN.replace("Old Norse", '"Old Norse"').encode(),
        ("My wordlist, 2nd draft\n\n" + CLEAN + "# the end\n").encode(),
        CLEAN.replace("ç", unicodedata.normalize("NFD", "ç"), 1).encode(),
    ],
)
def test_saved_variants_give_the_clean_result(tmp_path, content):
    assert read_bytes(tmp_path, content).words == read_bytes(tmp_path, CLEAN.encode()).words


def test_phonetic_script_is_not_taken_for_a_legacy_encoding(tmp_path):
    form = "tɕʰiɛ̃²¹³_ŋ̍⁵⁵"
    assert read_bytes(tmp_path, CLEAN.replace("hundr", form).encode()).words[-1].form == form


def test_lone_quotation_marks_swallow_no_rows(tmp_path):
    text = CLEAN.replace("nan", '"').replace("can", '"')
    assert len(read_bytes(tmp_path, text.encode()).words) == 5


def test_a_quoted_line_break_stays_in_its_cell(tmp_path):
    data = read_bytes(tmp_path, CLEAN.replace("can", '"ca\nn"').encode())
    assert [word.form for word in data.words[-2:]] == ["ca\nn", "hundr"]


def test_a_stray_spelling_is_not_a_new_language(tmp_path):
    data = read_bytes(tmp_path, (CLEAN + "6\tPROVENÇAL\tDog.\tchin\t4\n").encode())
    assert data.cell("Provençal", "dog") == {"1", "4"}
    assert "'PROVENÇAL' as 'Provençal'" in data.source.notes[1]


def test_uncoded_words_and_loans_are_accounted_for(tmp_path):
    rows = [("a", "egg", 1), ("b", "egg", -1), ("c", "egg", -1), ("d", "egg", 0), ("e", "egg", "")]
    data = cogtree.read(write_wordlist(tmp_path / "words.tsv", rows))
    assert data.cell_sizes.ravel().tolist() == [1, 1, 1, 0, 0]
    assert data.kappas.tolist() == [3]
    assert data.source.notes[:2] == ("Used 3 of 5 words.", "Left out: 2 without a cognate class.")
    assert "2 marked as loans" in data.source.notes[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a\tb\n", "knows for: language, concept, class"),
        (CLEAN.replace("COGID", "X"), "knows for: class.*--class-column"),
        (CLEAN.replace("FORM", "COGID"), "two columns"),
        (CLEAN.replace("Old Norse", ""), "line 6 has no DOCULECT"),
        (CLEAN.replace("hundr", "hun\tdr"), "line 6 has more cells"),
        (CLEAN.replace("\t3\n", "\t#REF!\n"), "line 6: '#REF!' is not a cognate class"),
        (CLEAN.splitlines()[0], "no word"),
    ],
)
def test_faults_are_located(tmp_path, text, message):
    with pytest.raises(CogtreeError, match=message):
        read_bytes(tmp_path, text.encode())


def test_the_example_is_what_the_docs_say():
    data = cogtree.example()
    assert (len(data.languages), len(data.concepts)) == (20, 80)
    assert set(np.unique(data.cell_sizes)) == {0, 1, 2}
    assert all(language.glottocode for language in data.languages)


@needs_shared
@pytest.mark.parametrize("row", reference_rows("properties.tsv"), ids=lambda row: row["wordlist"])
def test_corpus_sizes(row):
    data = wordlist(row["wordlist"])
    shares = np.array([(data.binary == state).sum(axis=0) for state in (0, 1)], float)
    entropy = entr(shares / shares.sum(axis=0)).sum() / np.log(2)
    assert entropy == pytest.approx(float(row["entropy_bits"]), abs=1e-3)
    sizes = len(data.languages), len(data.concepts), data.binary.shape[1], data.kappas.max()
    keys = "languages", "concepts", "binary_columns", "max_kappa"
    assert sizes == tuple(int(row[key]) for key in keys)


WIDE = [["Language", "dog", "hand"], ["a", "A/B", 1], ["b", "A", "?"], ["c", "-", "1, 2"]]
WIDE_CELLS = [[1, 1, 1, 0], [1, 0, 2, 2], [2, 2, 1, 1]]


def write_table(path, rows):
    path.write_text("".join(";".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path


def test_wide_tables_either_way_round(tmp_path):
    turned = [
        ("Concept", *row[1:]) if row[0] == "Language" else row for row in zip(*WIDE, strict=True)
    ]
    numbered = [["ID", *WIDE[0]], *([number, *row] for number, row in enumerate(WIDE[1:], 1))]
    totalled = [*WIDE, ["Total", 3, 3]]
    assert cogtree.read(write_table(tmp_path / "t.csv", totalled)).binary.tolist() == WIDE_CELLS
    for rows in (WIDE, [["My table"], [], *WIDE, ["Source: field notes"]], turned, numbered):
        assert cogtree.read(write_table(tmp_path / "t.csv", rows)).binary.tolist() == WIDE_CELLS


def test_an_unclear_orientation_is_asked_for(tmp_path):
    path = write_table(tmp_path / "t.csv", [["", "dog", "hand"], *WIDE[1:]])
    with pytest.raises(CogtreeError, match="--orientation"):
        cogtree.read(path)
    assert cogtree.read(path, orientation="languages-in-rows").binary.tolist() == WIDE_CELLS


def test_a_workbook_with_a_sheet_of_words(tmp_path):
    workbook = openpyxl.Workbook()
    words = [WIDE[0], *([name, f"{name}-hound", f"{name}-palm"] for name in "abc")]
    for title, rows in (("Classes", WIDE), ("Words", words)):
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(path := tmp_path / "book.xlsx")
    with pytest.raises(CogtreeError, match="sheets Classes, Words"):
        cogtree.read(path)
    with pytest.raises(CogtreeError, match="holds words"):
        cogtree.read(path, sheet="Words", orientation="languages-in-rows")
    data = cogtree.read(path, sheet="Classes", words_sheet="Words")
    assert data.binary.tolist() == WIDE_CELLS
    assert data.words[0] == ("a", "dog", "A", "a-hound")


def test_a_merged_cell_counts_for_all_that_it_covers(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Language", "Concept", "Cognate"], ["a", "dog", 1], ["b", None, 2]):
        workbook.active.append(row)
    workbook.active.merge_cells("B2:B3")
    workbook.save(tmp_path / "book.xlsx")
    assert cogtree.read(tmp_path / "book.xlsx").cell("b", "dog") == {"2"}


def write_ods(path, *rows):
    """Each cell is its text, or that with the attributes of its element."""
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )

    def spell(text, attributes=""):
        if text is None:
            return f"<table:covered-table-cell {attributes}/>"
        opening = f'table:table-cell office:value-type="string" {attributes}'
        return f"<{opening}><text:p>{text}</text:p></table:table-cell>"

    body = "".join(
        "<table:table-row>"
        + "".join(spell(*each) if isinstance(each, tuple) else spell(each) for each in row)
        + "</table:table-row>"
        for row in rows
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
            f'<table:table table:name="Classes">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_so_does_one_in_an_open_document(tmp_path):
    title = [("My classes", 'table:number-columns-spanned="3"'), None, None]
    merged = ["a", "A", ("B", 'table:number-rows-spanned="2"')]
    path = write_ods(
        tmp_path / "b.ods", title, ["Language", "dog", "hand"], merged, ["b", "B", None]
    )
    assert cogtree.read(path).cell("b", "hand") == {"B"}


def test_an_open_document_with_a_far_cell_is_refused(tmp_path):
    far = [(None, 'table:number-columns-repeated="60000000"'), "stray"]
    with pytest.raises(CogtreeError, match="extent of a sheet"):
        cogtree.read(write_ods(tmp_path / "b.ods", ["Language", "dog"], far))


def test_a_remark_never_becomes_a_class_unnoticed(tmp_path):
    def read(odd, **options):
        rows = [("Language", *"wxyz"), ("a", odd, *"AAA"), ("b", odd, odd, *"AA")]
        rows += [(name, *"BBBB") for name in "cde"]
        return cogtree.read(write_table(tmp_path / "t.csv", rows), **options).cell("a", "w")

    with pytest.raises(CogtreeError, match=r"'n\.d\.'.*--placeholders"):
        read("n.d.")
    assert [read("n.d.", placeholders=each) for each in ("missing", "class")] == [set(), {"n.d."}]
    assert read("2 or 3", placeholders="missing") == set()
    assert read("III") == {"III"}


@needs_shared
def test_a_matrix_loses_its_placeholders_as_its_table_does():
    table = cogtree.read(SHARED / "data/tables/ielex.csv")
    path = SHARED / "data/nexus/ielex_evotext/ielex.nex"
    matrix = cogtree.read(path)
    assert sorted(map(sorted, matrix.cell_sizes.tolist())) == sorted(
        map(sorted, table.cell_sizes.tolist())
    )
    assert matrix.filled.sum() == table.filled.sum()
    assert cogtree.read(path, placeholders="class").binary.shape[1] == 3730


def test_a_donor_marks_a_loan(tmp_path):
    rows = [
        ("language", "concept", "cognate", "borrowing"),
        ("a", "egg", 1, "no"),
        ("b", "egg", 1, "Norse"),
    ]
    assert cogtree.read(write_table(tmp_path / "t.csv", rows)).kappas[0] == 2


def test_a_placeholder_never_becomes_a_class_unnoticed(tmp_path):
    def read(labels, **options):
        rows = [("language", "concept", "cognate"), *zip("abc", ["dog"] * 3, labels, strict=True)]
        return cogtree.read(write_table(tmp_path / "t.csv", rows), **options).kappas[0]

    assert read(["dog_a", "dog_b", "dog_0"]) == 2
    for labels in (["dog-1", "dog-2", "dog-0"], ["A", "B", "NA"]):
        with pytest.raises(CogtreeError, match="--placeholders"):
            read(labels)
        assert [read(labels, placeholders=each) for each in ("missing", "class")] == [2, 3]


def test_filters_drop_the_classes_that_they_leave_unattested():
    data = cogtree.example(languages="german, Dutch", concepts=["dog", "hand"])
    assert data.binary.tolist() == [[1, 1], [1, 1]]
    assert data.source.options["languages"] == "german, Dutch"
    assert len(cogtree.example(exclude_languages="Greek").languages) == 19
    assert cogtree.example(min_coverage=1).filled.all()
    with pytest.raises(CogtreeError, match="no language named Gothic"):
        cogtree.example(languages="Gothic")


@needs_shared
def test_published_tables():
    folder = SHARED / "data" / "tables"
    for name, size in (
        ("ielex.csv", 94),
        ("ie_cognates.csv", 19),
        ("sino-tibetan-sublist.tsv", 50),
    ):
        assert len(cogtree.read(folder / name).languages) == size
    (path,) = folder.glob("*.xlsx")
    layout = {"sheet": "Multistate", "orientation": "languages-in-rows"}
    with pytest.raises(CogtreeError, match="--header-row"):
        cogtree.read(path, **layout)
    data = cogtree.read(path, header_row=3, words_sheet="Data", **layout)
    published = cogtree.read(SHARED / "data/nexus/grollemund_et_al2015/data.nex")
    assert sorted((data.binary == 1).sum(axis=0)) == sorted((published.binary == 1).sum(axis=0))
    assert data.words[0].form == "nə̀ə"
