import pytest
from edits import ADDRESS, EDITS, TABLE, added_by
from pydruid.db import connect
from pydruid.db.exceptions import ProgrammingError


def cursor(**options):
    return connect(host=ADDRESS.hostname, port=ADDRESS.port, **options).cursor()


@pytest.mark.parametrize("header", [False, True])
def test_parameters(header):
    rows = cursor(header=header).execute(
        f'SELECT "user", SUM(added) AS added FROM {TABLE} WHERE channel = %(channel)s GROUP BY 1 ORDER BY 2 DESC LIMIT 3',
        {"channel": "#de.wikipedia"},
    )
    german = [row for row in EDITS if row["channel"] == "#de.wikipedia"]
    assert [(row.user, row.added) for row in rows] == added_by(lambda row: row["user"], german).most_common(3)


def test_a_long_result_is_parsed_as_it_streams():
    rows = cursor().execute(f"SELECT * FROM {TABLE}").fetchall()
    assert sorted((row.page, row.comment or "") for row in rows) == sorted(
        (row["page"], row["comment"] or "") for row in EDITS
    )


def test_columns_keep_their_order_and_arrays_come_as_text():
    result = cursor().execute('SELECT \'}{\' AS b, 2.5 AS "1", TRUE AS "0", ARRAY[1, 2] AS a')
    assert tuple(result.fetchone()) == ("}{", 2.5, True, "[1,2]")
    assert [column[0] for column in result.description] == ["b", "1", "0", "a"]


def test_context():
    result = cursor(context={"sqlTimeZone": "Asia/Tokyo"}).execute(f"SELECT FLOOR(MIN(__time) TO HOUR) FROM {TABLE}")
    assert result.fetchone()[0] == "2025-01-01T09:00:00.000+09:00"


def test_an_empty_result():
    assert cursor().execute(f"SELECT page FROM {TABLE} WHERE added < 0").fetchall() == []


def test_an_error_has_its_message():
    with pytest.raises(ProgrammingError, match="Column 'nothing' not found"):
        cursor().execute(f"SELECT nothing FROM {TABLE}")
