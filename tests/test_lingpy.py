import unicodedata

import numpy as np
import pytest
from generate import write_wordlist
from shared import needs_shared, reference_rows, wordlist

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
    assert "Left out 2 rows" in data.source.notes[1]
    assert "2 marked loans" in data.source.notes[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column named DOCULECT, CONCEPT, COGID"),
        (CLEAN.replace("COGID", "X"), "no column named COGID"),
        (CLEAN.replace("FORM", "COGID"), "two columns"),
        (CLEAN.replace("Old Norse", ""), "line 6 has no DOCULECT"),
        (CLEAN.replace("hundr", "hun\tdr"), "line 6 has more cells"),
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
    sizes = len(data.languages), len(data.concepts), data.binary.shape[1], data.kappas.max()
    keys = "languages", "concepts", "binary_columns", "max_kappa"
    assert sizes == tuple(int(row[key]) for key in keys)
