import os

import pytest
import sqlalchemy as sa
from edits import ADDRESS, EDITS, TABLE, added_by

engine = sa.create_engine(f"druid://{ADDRESS.netloc}/druid/v2/sql/?header=true", pool_pre_ping=True)
edits = sa.Table(TABLE, sa.MetaData(), schema="druid", autoload_with=engine)


def test_inspection():
    inspector = sa.inspect(engine)
    assert {"druid", "sys"} <= set(inspector.get_schema_names())
    assert TABLE in inspector.get_table_names("druid")
    assert inspector.has_table(TABLE) is True


@pytest.mark.skipif("REAL_DRUID_URL" in os.environ, reason="Druid 33 gives no row for a count of no tables")
def test_a_missing_table():
    assert sa.inspect(engine).has_table("nothing") is False


def test_reflection():
    assert set(edits.c.keys()) == {"__time", *EDITS[0]} - {"time"}
    described = [(str(edits.c[name].type), edits.c[name].nullable) for name in ["__time", "page", "added"]]
    assert described == [("TIMESTAMP", False), ("VARCHAR", True), ("BIGINT", True)]


def test_a_built_query():
    added = sa.func.sum(edits.c.added).label("added")
    query = (
        sa.select(edits.c.channel, added)
        .where(edits.c.namespace.in_(["Main", "User"]), edits.c.page.ilike("%A%"))
        .group_by(edits.c.channel)
        .having(sa.func.count() > 1)
        .order_by(added.desc())
        .limit(3)
        .offset(1)
    )
    rows = [row for row in EDITS if row["namespace"] in ["Main", "User"] and "a" in row["page"].lower()]
    assert engine.execute(query).fetchall() == added_by(lambda row: row["channel"], rows).most_common(4)[1:]


def test_a_subquery():
    users = sa.select(edits.c.user).distinct().subquery()
    assert engine.scalar(sa.select(sa.func.count()).select_from(users)) == len({row["user"] for row in EDITS})


def test_an_empty_result():
    assert engine.execute(sa.select(edits.c.page).where(edits.c.added < 0)).fetchall() == []
