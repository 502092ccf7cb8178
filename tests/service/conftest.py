import sqlite3

import pytest

from tests.service.running import Filmed


@pytest.fixture
def filmed(server):
    """A simulated table that the server has calibrated on and found the models of."""
    table = Filmed()
    table.set_up(server)
    return table


@pytest.fixture
def connections(monkeypatch):
    """Each SQLite connection that is opened from now on, for a test to make it fail."""
    connect, opened = sqlite3.connect, []
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: opened.append(connect(*a, **k)) or opened[-1])
    return opened
