import subprocess
from pathlib import Path

import pytest
import requests


@pytest.fixture(scope="session")
def server():
    """One mini-druid for the whole run. Strict: what a real Druid would refuse fails here too."""
    spec = Path(__file__).parent.parent / "edits-index.json"
    command = ["mini-druid", "serve", "--memory", "--strict", "--port", "0", "--load", spec]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        # "mini-druid is ready at URL"
        yield process.stdout.readline().split()[-1]
        process.terminate()


@pytest.fixture
def druid_url(server):
    """A copy of the server for one test, with its own data, faults and URL."""
    fork = requests.post(f"{server}/mini-druid/v1/forks").json()
    yield fork["url"]
    requests.delete(f"{server}/mini-druid/v1/forks/{fork['id']}").raise_for_status()
