import threading
import time
from concurrent.futures import ThreadPoolExecutor

from capsight.db import turns
from capsight.db.turns import Turns


def order_of_service(queue, arrivals):
    """They arrive one by one while a writer is at work."""
    served = []

    def take(name):
        with queue.writer() if name.startswith("w") else queue.other():
            served.append(name)

    with ThreadPoolExecutor(len(arrivals)) as pool, queue.writer():
        for count, name in enumerate(arrivals, 1):
            pool.submit(take, name)
            while len(served) + len(queue._changed._waiters) < count:
                time.sleep(0.001)
    return served


def test_writers_keep_their_order_and_readers_pass_them():
    assert order_of_service(Turns(""), ["w1", "r", "w2", "w3"]) == ["r", "w1", "w2", "w3"]


def test_in_phases_all_waiting_writers_go_before_readers(monkeypatch):
    monkeypatch.setattr(turns, "COURTESY_SECONDS", 60)
    served = order_of_service(Turns("", phases=True), ["w1", "r", "w2", "w3"])
    assert served == ["w1", "w2", "w3", "r"]


def test_a_long_write_does_not_shut_readers_out(monkeypatch):
    monkeypatch.setattr(turns, "COURTESY_SECONDS", 0.01)
    queue, read = Turns("", phases=True), threading.Event()

    def reader():
        with queue.other():
            read.set()

    with ThreadPoolExecutor(1) as pool, queue.writer():
        pool.submit(reader)
        assert read.wait(30)


def test_a_read_inside_another_needs_no_place_of_its_own():
    queue, inside, crowds = Turns("", most=2), [], []

    def read(name):
        with queue.other():
            inside.append(name)
            time.sleep(0.02)
            with queue.other():
                crowds.append(len(inside))
            inside.remove(name)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(read, range(6)))
    assert len(crowds) == 6
    assert max(crowds) <= 2
