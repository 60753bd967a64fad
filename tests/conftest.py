import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from hypothesis import settings

from engines.registry import GAMES
from evolution.crew import threads
from evolution.warm_up import warm_up

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folders(tmp_path_factory, monkeypatch):
    """Compiled kernels are shared between runs; nothing else of the user's is read or written."""
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("PLAYPROBE_STORE", str(folder / "store"))
    monkeypatch.setattr("evolution.players.personas.user_config_path", lambda _: folder / "config")


def warm_every_game():
    with threads(1) as crew:
        for game in GAMES.values():
            warm_up(game, crew)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Before the workers start, so that they do not all compile the same code."""
    warm_every_game()


@pytest.fixture(scope="session")
def warm():
    warm_every_game()


@pytest.fixture
def crew(warm):
    with threads(2) as crew:
        yield crew
