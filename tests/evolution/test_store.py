import sqlite3
from contextlib import closing, suppress

import pytest

from evolution.results.model import Curve
from evolution.results.store import Store

CURVES = {str(n): Curve(best=[n / 7] * 400, mean=[0.5], win_share=[], progress=[]) for n in range(60)}


def scrambled(data):
    return bytes(byte ^ 0x5A if index > 200 and index % 13 == 0 else byte for index, byte in enumerate(data))


@pytest.mark.parametrize("damage", [lambda _: b"not a database" * 99, lambda data: data[: len(data) // 2], scrambled])
def test_a_damaged_store_gives_nothing_wrong_and_then_works_again(tmp_path, damage):
    store = Store(tmp_path)
    store.put(CURVES)
    store.path.write_bytes(damage(store.path.read_bytes()))
    assert all(CURVES[key] == curve for key, curve in store.get(Curve, CURVES).items())
    store.put(CURVES)
    assert Store(tmp_path).get(Curve, CURVES) == CURVES


def test_a_damaged_row_is_a_miss(tmp_path):
    store = Store(tmp_path)
    store.put(CURVES)
    with closing(sqlite3.connect(store.path)) as database, database:
        database.execute("UPDATE results SET data = 'text' WHERE rowid = 1")
    assert len(Store(tmp_path).get(Curve, CURVES)) == len(CURVES) - 1


def test_with_nowhere_to_write_results_are_kept_only_in_memory(tmp_path):
    (tmp_path / "file").touch()
    store = Store(tmp_path / "file" / "store")
    store.put(CURVES)
    assert (store.get(Curve, CURVES), Store(store.path.parent).get(Curve, CURVES)) == (CURVES, {})


def test_a_full_store_forgets_the_oldest(tmp_path, monkeypatch):
    store = Store(tmp_path)
    store.put(CURVES)
    monkeypatch.setattr("evolution.results.store.MOST_BYTES", 1)
    store.put({"new": CURVES["1"]})
    assert len(Store(tmp_path).get(Curve, CURVES)) == 30
    assert Store(tmp_path).get(Curve, ["new"])


def test_a_batch_is_read_at_once_and_written_when_the_outermost_ends(tmp_path):
    store = Store(tmp_path)
    with store.batch():
        with store.batch():
            store.put(CURVES)
        assert (store.get(Curve, CURVES), Store(tmp_path).get(Curve, CURVES)) == (CURVES, {})
    assert Store(tmp_path).get(Curve, CURVES) == CURVES


def test_a_batch_that_fails_keeps_what_was_put(tmp_path):
    store = Store(tmp_path)
    with suppress(KeyboardInterrupt), store.batch():
        store.put(CURVES)
        raise KeyboardInterrupt
    assert Store(tmp_path).get(Curve, CURVES) == CURVES


def test_a_long_batch_writes_as_it_goes(tmp_path, monkeypatch):
    monkeypatch.setattr("evolution.results.store.MOST_UNWRITTEN", 25)
    with (store := Store(tmp_path)).batch():
        for key, curve in CURVES.items():
            store.put({key: curve})
        assert len(Store(tmp_path).get(Curve, CURVES)) == 50


def test_a_batch_opens_the_file_once_and_closes_it(tmp_path, monkeypatch):
    opened, connect = [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *path, **how: opened.append(connect(*path, **how)) or opened[-1])
    with (store := Store(tmp_path)).batch():
        store.get(Curve, CURVES)
        store.put(CURVES)
    (database,) = opened
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        database.execute("SELECT 1")
