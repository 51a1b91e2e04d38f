"""Where a worker may start, and on which GPUs."""

import socket
import uuid

import pytest

from capsight.cli.worker import worker as command
from capsight.core.errors import ConflictError, InputError
from capsight.services import workforce
from capsight.services.lifelines import lifeline
from capsight_workers.broker import Broker
from capsight_workers.gpus import reserved, selected

CARDS = [["aa", "Card"], ["bb", "Card"]]


@pytest.mark.parametrize(
    ("visible", "expected"),
    [
        (None, [("aa", "0"), ("bb", "1")]),
        ("3, 1", [("aa", "3"), ("bb", "1")]),
        ("MIG-1,MIG-2", [("MIG-1", "MIG-1"), ("MIG-2", "MIG-2")]),
    ],
)
def test_a_slot_is_shown_its_own_gpu_alone(visible, expected):
    assert [(gpu.id, gpu.selector) for gpu in selected(CARDS, visible)] == expected


def test_two_workers_never_share_a_gpu(home):
    gpus = selected([[uuid.uuid4().hex, "Card"] for _ in range(3)], None)
    place = workforce.Place(gpus[0].id, "Card")
    with lifeline() as contained:  # In another container, whose locks do not show here.
        workforce.report(home, contained, [place])
        with pytest.raises(ConflictError, match="has the Card already"):
            workforce.report(home, "other", [place])
        taken = workforce.places_taken(home)
        with reserved(gpus[:2], taken) as first, reserved(gpus, taken) as second:
            assert (first, second) == ([gpus[1]], [gpus[2]])
            with pytest.raises(ConflictError, match="Every GPU"), reserved(gpus, taken):
                pass
    with reserved(gpus, workforce.places_taken(home)) as later:
        assert later == gpus


@pytest.mark.sqlite
def test_it_refuses_to_start_where_it_would_do_harm_or_nothing(home, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Set CAPSIGHT_BROKER_URL"):
        command(check=True)
    monkeypatch.setenv("CAPSIGHT_BROKER_URL", "never opened")
    with pytest.raises(InputError, match="has no database"):
        command(check=True, home=tmp_path / "unmounted")
    assert not (tmp_path / "unmounted").exists()
    workforce.mark_home(home)
    monkeypatch.setattr(socket, "gethostname", lambda: "another")
    with pytest.raises(InputError, match="a second machine could corrupt it"):
        command(check=True)


@pytest.mark.parametrize("url", ["amqp://:secret@h", "redis://:secret@h:port", "redis://h/x", "h"])
def test_a_wrong_address_is_explained_without_its_password(url):
    with pytest.raises(InputError, match="must look like") as caught:
        Broker(url)
    assert "secret" not in str(caught.value)
