"""The state of a training run, saved so that an interrupted one goes on where it stopped."""

from collections import defaultdict
from pathlib import Path

from torch import Tensor, nn
from torch.optim import Optimizer

from capsight.learning.storage import load_cached, save_tensors

KEPT = 12


class Checkpoint:
    """`path` must be named after everything that the run depends on."""

    def __init__(self, path: Path, model: nn.Module, optimizer: Optimizer) -> None:
        self._path, self._model, self._optimizer = path, model, optimizer

    def restore(self) -> tuple[int, dict[str, float]]:
        """Load the saved state, if any. Returns the steps done, and the losses at that point."""
        if not (stored := load_cached(self._path)):
            return 0, {}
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
        return facts["step"], facts["losses"]

    def save(self, step: int, losses: dict[str, float]) -> None:
        tensors = dict(self._model.state_dict())
        for index, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
        save_tensors(self._path, tensors, {"step": step, "losses": losses})
        saved = sorted(self._path.parent.glob("*.safetensors"), key=lambda p: p.stat().st_mtime_ns)
        for old in saved[:-KEPT]:
            old.unlink(missing_ok=True)
