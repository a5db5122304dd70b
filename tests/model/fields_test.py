from git_alltoone.formats import vocabulary
from git_alltoone.model.fields import FIELDS, LIST, LISTS, REF, Details


def test_each_field_has_one_row_of_its_shape():
    assert sorted(row.name for row in FIELDS) == sorted(Details._fields)
    assert all((row.shape in (LIST, REF)) == (row.name in LISTS) for row in FIELDS if row.kind)


def test_no_label_means_two_fields():
    for row in FIELDS:
        assert {vocabulary.meaning("fields", text) for text in vocabulary.spellings("fields", row.name)} == {
            row.name
        }
