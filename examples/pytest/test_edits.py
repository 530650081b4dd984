from urllib.parse import urlsplit

import pytest
import requests
from pydruid.db import connect
from pydruid.db.exceptions import ProgrammingError


def top_page(url):
    """The code under test, which knows only Druid's URL."""
    address = urlsplit(url)
    cursor = connect(host=address.hostname, port=address.port).cursor()
    return cursor.execute("SELECT page FROM edits GROUP BY page ORDER BY SUM(added) DESC LIMIT 1").fetchone().page


def test_a_timeout_is_reported(druid_url):
    requests.post(f"{druid_url}/mini-druid/v1/faults", json={"type": "timeout"}).raise_for_status()
    with pytest.raises(ProgrammingError, match="Query timeout"):
        top_page(druid_url)


def test_the_top_page(druid_url):
    assert top_page(druid_url) == "Oak"
