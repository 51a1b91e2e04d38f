"""A trained detector, and its file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor

from capsight.core.detections import Detections
from capsight.core.progress import Progress, silent
from capsight.learning.backbone import Projection
from capsight.learning.calibration import Calibration
from capsight.learning.detection import detect
from capsight.learning.examples import Picture
from capsight.learning.features import FeatureCache
from capsight.learning.head import Head
from capsight.learning.storage import load_tensors, save_tensors
from capsight.learning.views import PLAIN

FORMAT = 1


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
        projection = Projection.of(_under("projection.", tensors), facts["projection"])
        state = _under("head.", tensors)
        head = new_head(projection, len(state["classifier.bias"]) - 1, device)
        head.load_state_dict(state)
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
    for name in ("classifier.weight", "classifier.bias"):
        rows = torch.cat([state[name], torch.zeros_like(state[name][:1])])
        state[name] = rows[[-1 if source is None else source for source in sources] + [old.labels]]
    head.load_state_dict(state)
    return Detector(detector.projection, head.eval(), detector.calibration)


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): t for name, t in tensors.items() if name.startswith(prefix)}
