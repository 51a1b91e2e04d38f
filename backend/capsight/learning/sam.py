"""SAM 2.1 (Ravi et al., 2024), which outlines the object at a point or in a box."""

from collections.abc import Sequence
from typing import Any

import torch
from PIL import Image
from torch import Tensor

from capsight.core.boxes import Floats
from capsight.core.progress import Progress, silent
from capsight.learning.backbone import as_pixels
from capsight.learning.devices import pick_device
from capsight.learning.pretrained import loading

_CPU_PIXELS = 672
"""A multiple of 224 fills the encoder's attention windows, so none of its work is padding."""
_MEAN, _STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Sam:
    def __init__(self, name: str, progress: Progress = silent, pixels: int | None = None) -> None:
        """`pixels` is a multiple of 32. It defaults to the model's own, or fewer on a CPU."""
        from transformers import Sam2Config, Sam2Model

        self._device = pick_device()
        with loading(name, progress) as folder:
            config: Any = Sam2Config.from_pretrained(folder)
            own = config.prompt_encoder_config.image_size
            self.pixels = pixels or (min(own, _CPU_PIXELS) if self._device.type == "cpu" else own)
            config.prompt_encoder_config.image_size = self.pixels
            sizes = [[self.pixels // stride] * 2 for stride in (4, 8, 16)]
            config.vision_config.backbone_feature_sizes = sizes
            # In float32 everywhere: bfloat16 cannot tell neighbouring pixels' places apart.
            model = Sam2Model.from_pretrained(
                folder, config=config, use_safetensors=True, dtype=torch.float32
            )
        self._model = model.to(self._device).eval()

    @torch.inference_mode()
    def embed(self, image: Image.Image) -> list[Tensor]:
        """The slow part, which serves every prompt on this image."""
        square = image.resize((self.pixels, self.pixels), Image.Resampling.BILINEAR)
        pixels = as_pixels([square], _MEAN, _STD).to(self._device)
        return list(self._model.get_image_embeddings(pixels))

    @torch.inference_mode()
    def masks(self, embedding: list[Tensor], prompt: Sequence[float]) -> tuple[Floats, Floats]:
        """For a point (x, y) or a box, in fractions: three masks' logits, and their guessed IoU."""
        place = torch.tensor(prompt, device=self._device) * self.pixels - 0.5
        given = (
            {"input_points": place[None, None, None]}
            if len(prompt) == 2
            else {"input_boxes": place[None, None]}
        )
        output = self._model(image_embeddings=embedding, **given)
        return output.pred_masks[0, 0].cpu().numpy(), output.iou_scores[0, 0].cpu().numpy()
