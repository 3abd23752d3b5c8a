import pytest

from tests.uci_client import Client


@pytest.fixture
def uci(_stored_core):
    with Client() as client:
        client.ask("uci")
        yield client
