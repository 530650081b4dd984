import urllib.request  # pydruid uses this without importing it.
from collections import Counter

import pytest
from edits import EDITS, TABLE, URL, added_by
from pydruid.client import PyDruid
from pydruid.utils import aggregators as agg
from pydruid.utils import postaggregator as post
from pydruid.utils.dimensions import DimensionSpec, ListFilteredSpec, MapLookupExtraction, RegexExtraction
from pydruid.utils.filters import Bound, Dimension, Filter, Interval
from pydruid.utils.having import Aggregation

client = PyDruid(URL, "druid/v2/")
EVERYTHING = dict(datasource=TABLE, intervals="2025-01-01/p3d", granularity="all")
ADDED = {"added": agg.longsum("added")}


def totals(**fields):
    return client.timeseries(**EVERYTHING, **fields)[0]["result"]


def test_timeseries_with_arithmetic():
    result = client.timeseries(
        **{**EVERYTHING, "granularity": "day"},
        aggregations={**ADDED, "rows": agg.count("rows")},
        post_aggregations={"mean": post.Field("added") / post.Field("rows")},
    )
    added, rows = added_by(lambda row: row["time"][:10]), Counter(row["time"][:10] for row in EDITS)
    assert {row["timestamp"][:10]: row["result"]["mean"] for row in result} == {
        day: added[day] / rows[day] for day in rows
    }


@pytest.mark.parametrize(
    "condition, passes",
    [
        (Dimension("added") == 27, lambda row: row["added"] == 27),
        (
            (Dimension("isNew") == "true") | ~(Dimension("namespace") == "Main"),
            lambda row: row["isNew"] or row["namespace"] != "Main",
        ),
        (Bound("delta", "-5", "40", upperStrict=True, ordering="numeric"), lambda row: -5 <= row["delta"] < 40),
        (Interval("__time", ["2025-01-02/pt1h"]), lambda row: row["time"].startswith("2025-01-02T00")),
        (Filter(type="like", dimension="page", pattern="O%"), lambda row: row["page"].startswith("O")),
        (Filter(type="search", dimension="user", value="MAR"), lambda row: "mar" in row["user"].lower()),
        (Filter(type="columnComparison", dimensions=["added", "delta"]), lambda row: row["added"] == row["delta"]),
    ],
)
def test_filter(condition, passes):
    assert totals(filter=condition, aggregations={"rows": agg.count("rows")}) == {"rows": sum(map(passes, EDITS))}


def test_sketches():
    result = totals(
        aggregations={
            "robots": agg.filtered(Dimension("isRobot") == "true", agg.thetasketch("page")),
            "minor": agg.filtered(Dimension("isMinor") == "true", agg.thetasketch("page")),
            "users": agg.cardinality(["user"]),
            "sizes": agg.quantilesDoublesSketch("added"),
        },
        post_aggregations={
            "both": post.ThetaSketchEstimate(post.ThetaSketch("robots") & post.ThetaSketch("minor")),
            "large": post.QuantilesDoublesSketchToQuantile("large", "sizes", 0.8),
        },
    )
    robots, minor = ({row["page"] for row in EDITS if row[flag]} for flag in ["isRobot", "isMinor"])
    assert result["both"] == len(robots & minor)
    assert sum(row["added"] <= result["large"] for row in EDITS) / len(EDITS) == pytest.approx(0.8, abs=0.05)
    assert result["users"] == pytest.approx(len({row["user"] for row in EDITS}), rel=0.05)


@pytest.mark.parametrize(
    "options, key_of",
    [
        ({}, lambda row: row["channel"]),
        ({"extraction_function": RegexExtraction("#(.)")}, lambda row: row["channel"][1]),
        (
            {"extraction_function": MapLookupExtraction({"#de.wikipedia": "German"}, replace_missing_values="other")},
            lambda row: "German" if row["channel"] == "#de.wikipedia" else "other",
        ),
        (
            {"filter_spec": ListFilteredSpec(["#de.wikipedia"])},
            lambda row: row["channel"] if row["channel"] == "#de.wikipedia" else None,
        ),
    ],
)
def test_topn(options, key_of):
    dimension = DimensionSpec("channel", "key", **options)
    [bucket] = client.topn(**EVERYTHING, dimension=dimension, aggregations=ADDED, metric="added", threshold=3)
    expected = added_by(key_of)
    # A topN leaves out the rows whose value a filtered dimension drops.
    expected.pop(None, None)
    assert [(row["key"], row["added"]) for row in bucket["result"]] == expected.most_common(3)


def test_groupby_of_a_groupby():
    inner = client.sub_query(
        **EVERYTHING, dimensions=["channel", "user"], aggregations=ADDED, having=Aggregation("added") > 5000
    )
    result = client.groupby(
        **{**EVERYTHING, "datasource": inner}, dimensions=["channel"], aggregations={"users": agg.count("users")}
    )
    pairs = added_by(lambda row: (row["channel"], row["user"]))
    expected = Counter(channel for (channel, _), added in pairs.items() if added > 5000)
    assert {row["event"]["channel"]: row["event"]["users"] for row in result} == expected


def test_scan():
    batches = client.scan(**EVERYTHING, columns=["page"], metrics=[], filter=Dimension("isNew") == "true")
    pages = [event["page"] for batch in batches for event in batch["events"]]
    assert sorted(pages) == sorted(row["page"] for row in EDITS if row["isNew"])


def test_metadata():
    [boundary] = client.time_boundary(datasource=TABLE)
    assert boundary["result"] == {"minTime": EDITS[0]["time"], "maxTime": EDITS[-1]["time"]}
    [table] = client.segment_metadata(datasource=TABLE, intervals="2025/2026", merge=True)
    assert table["numRows"] == len(EDITS)
    assert table["columns"]["added"]["type"] == "LONG"


def test_a_refusal_raises():
    with pytest.raises(IOError, match="400"):
        totals(aggregations={"least": agg.min("added")})
