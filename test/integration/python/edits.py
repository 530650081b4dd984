"""The server that pydruid.test.ts started, and its rows, for working out what each answer must be."""
import gzip
import json
import os
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

URL = os.environ["DRUID_URL"]
ADDRESS = urlsplit(URL)
TABLE = "client_edits"

with gzip.open(Path(__file__).parents[3] / "data/edits.json.gz") as lines:
    EDITS = [json.loads(line) for line in lines]


def added_by(key_of, rows=EDITS):
    totals = Counter()
    for row in rows:
        totals[key_of(row)] += row["added"]
    return totals
