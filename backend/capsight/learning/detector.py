"""A trained detector, and its file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from capsight.core.detections import Detections
from capsight.core.errors import StorageError
from capsight.core.progress import Progress, silent
from capsight.learning.backbone import Projection
from capsight.learning.calibration import Calibration
from capsight.learning.detection import detect
from capsight.learning.examples import Picture
from capsight.learning.features import FeatureCache
from capsight.learning.head import Head
from capsight.learning.refiner import FIRST_WEIGHTS, LABEL_MAPS
from capsight.learning.storage import load_tensors, save_tensors
from capsight.learning.views import PLAIN

FORMAT = 2

_BY_LABEL = ("refiner.prototypes", "refiner.habits")
_BY_LABEL_AND_BACKGROUND = ("classifier.weight", "classifier.bias")


@dataclass(frozen=True)
class Detector:
    projection: Projection
    head: Head
    calibration: Calibration

    @property
    def device(self) -> torch.device:
        return self.head.classifier.weight.device

    def detect(
        self, pictures: Sequence[Picture], cache: Path, progress: Progress = silent
    ) -> list[Detections]:
        """Each picture's detections, best first, with confidences."""
        features = FeatureCache(cache, self.projection, self.device)
        features.fill([(picture, PLAIN) for picture in pictures], progress)
        return [*map(self.calibration, detect(self.head, pictures, features, progress))]

    def save(self, path: Path) -> None:
        tensors, projection = self.projection.parts()
        tensors = {f"projection.{name}": tensor for name, tensor in tensors.items()}
        facts = {"format": FORMAT, "projection": projection, **asdict(self.calibration)}
        save_tensors(path, tensors | self.head.state_dict(prefix="head."), facts)

    @staticmethod
    def load(path: Path, device: torch.device) -> "Detector":
        tensors, facts = load_tensors(path)
        if facts["format"] > FORMAT:
            raise StorageError(f"A newer Capsight wrote {path}. Upgrade Capsight to open it.")
        projection = Projection.of(_under("projection.", tensors), facts["projection"])
        state = _under("head.", tensors)
        head = new_head(projection, len(state["classifier.bias"]) - 1, device)
        head.load_state_dict(_from_format_1(state, head) if facts["format"] == 1 else state)
        return Detector(projection, head.eval(), Calibration(facts["slope"], facts["offset"]))


def new_head(projection: Projection, labels: int, device: torch.device, seed: int = 0) -> Head:
    torch.manual_seed(seed)
    head = Head(projection.grid, len(projection.scale), labels)
    return head.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload, no-any-return]


def continued(detector: Detector, sources: Sequence[int | None]) -> Detector:
    """A copy for other labels. `sources` gives each one's old position; a new label has none."""
    old = detector.head
    head = new_head(detector.projection, len(sources), detector.device)
    state = old.state_dict()
    rows = [-1 if source is None else source for source in sources]
    for names, kept in ((_BY_LABEL, rows), (_BY_LABEL_AND_BACKGROUND, [*rows, old.labels])):
        for name in names:
            state[name] = torch.cat([state[name], torch.zeros_like(state[name][:1])])[kept]
    head.load_state_dict(state)
    return Detector(detector.projection, head.eval(), detector.calibration)


def _from_format_1(state: dict[str, Tensor], blank: Head) -> dict[str, Tensor]:
    """That refiner knew nothing of labels. With zeros for them, it finds the same boxes."""
    first = f"refiner.{FIRST_WEIGHTS}"
    widened = functional.pad(state[first], (0, 0, 0, 0, 0, LABEL_MAPS))
    return blank.state_dict() | state | {first: widened}


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): t for name, t in tensors.items() if name.startswith(prefix)}
