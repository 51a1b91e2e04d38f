"""SigLIP, which puts images and texts in one space."""

from collections.abc import Sequence

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from capsight.core.progress import Progress, silent
from capsight.learning.backbone import as_pixels
from capsight.learning.devices import pick_device
from capsight.learning.pretrained import loading, tokenizer, transformer


class Siglip:
    def __init__(self, name: str, progress: Progress = silent) -> None:
        self.device = pick_device()
        with loading(name, progress) as folder:
            self._network, self._split = transformer(folder, self.device), tokenizer(folder)
            self.sharpness: Tensor = self._network.logit_scale.exp()
            """Turns a cosine into a logit."""
            self.pixels: int = self._network.config.vision_config.image_size

    def images(self, images: Sequence[Image.Image]) -> Tensor:
        """A unit vector (B, width) for each image. They have one size, which may be any."""
        pixels = as_pixels(images, [0.5] * 3, [0.5] * 3).to(self.device, self._network.dtype)
        output = self._network.vision_model(pixels, interpolate_pos_encoding=True)
        return functional.normalize(output.pooler_output.float(), dim=1)

    def texts(self, texts: Sequence[str]) -> Tensor:
        """A unit vector (B, width) for each text."""
        # SigLIP was trained on texts padded to full length, and reads the last position.
        length = self._network.config.text_config.max_position_embeddings
        split = self._split(list(texts), padding="max_length", max_length=length, truncation=True)
        batches = torch.tensor(split["input_ids"], device=self.device).split(16)
        parts = [self._network.text_model(batch).pooler_output for batch in batches]
        return functional.normalize(torch.cat(parts).float(), dim=1)
