"""The state of a training run, saved so that an interrupted one goes on where it stopped."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from torch import Tensor, nn
from torch.optim import Optimizer

from capsight.learning.storage import load_cached, save_tensors

KEPT = 12


@dataclass
class Losses:
    """Each term's running mean, now and at some of the steps so far."""

    now: dict[str, float] = field(default_factory=dict)
    steps: list[int] = field(default_factory=list)
    terms: dict[str, list[float]] = field(default_factory=dict)

    def add(self, terms: Mapping[str, float]) -> None:
        for name, term in terms.items():
            self.now[name] = 0.95 * self.now.get(name, term) + 0.05 * term

    def mark(self, step: int) -> None:
        self.steps.append(step)
        for name, mean in self.now.items():
            self.terms.setdefault(name, []).append(round(mean, 4))


class Checkpoint:
    """`path` must be named after everything that the run depends on."""

    def __init__(self, path: Path, model: nn.Module, optimizer: Optimizer) -> None:
        self._path, self._model, self._optimizer = path, model, optimizer

    def restore(self) -> tuple[int, Losses]:
        """Load the saved state, if any. Returns the steps done, and the losses at that point."""
        if not (stored := load_cached(self._path)):
            return 0, Losses()
        tensors, facts = stored
        self._model.load_state_dict({name: tensors.pop(name) for name in self._model.state_dict()})
        moments: dict[int, dict[str, Tensor]] = defaultdict(dict)
        parameters = [p for group in self._optimizer.param_groups for p in group["params"]]
        for key, tensor in tensors.items():
            index, name = key.split("/")
            # The fused optimiser needs a moment laid out in memory as its parameter is.
            like = parameters[int(index)] if tensor.ndim else tensor
            moments[int(index)][name] = like.detach().clone().copy_(tensor)
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": moments})
        return facts["step"], Losses(**facts["losses"])

    def save(self, step: int, losses: Losses) -> None:
        tensors = dict(self._model.state_dict())
        for index, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
        save_tensors(self._path, tensors, {"step": step, "losses": losses})
        saved = sorted(self._path.parent.glob("*.safetensors"), key=lambda p: p.stat().st_mtime_ns)
        for old in saved[:-KEPT]:
            old.unlink(missing_ok=True)
