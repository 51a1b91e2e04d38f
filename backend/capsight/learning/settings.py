"""Everything that can be set about training. Importing this does not load torch."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from capsight.core.errors import InputError

Scorer = Literal["siglip", "imagenet", "detector"]


def _listed(value: object) -> object:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


class Settings(BaseModel):
    """The defaults are the preset `fast`. docs/training.md explains each setting."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, str_min_length=1)

    MODELS: ClassVar = ("backbone", "text_model", "siglip_model", "imagenet_model", "sam_model")

    preset: Literal["fast"] = "fast"
    seed: int = Field(default=0, ge=0, lt=2**31)
    captions: bool = True
    effort: float = Field(default=1.0, gt=0, le=100)

    backbone: str = "facebook/dinov2-small"
    pixels: int = Field(default=336, ge=64, le=1024)
    views: int = Field(default=8, ge=1, le=32)

    text_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    alpha1: float = Field(default=0.1, ge=0, le=100)
    alpha2: float = Field(default=0.5, ge=0, le=100)
    absent_weight: float = Field(default=0.0, ge=0, le=1)

    silver: bool = True
    silver_threshold: float = Field(default=0.5, ge=0.05, le=1)
    propagate: bool = True
    start: Literal["warm", "fresh"] = "warm"
    weights: Literal["max", "mean", "off"] = "max"
    scorers: Annotated[tuple[Scorer, ...], BeforeValidator(_listed), Field(min_length=1)] = (
        "siglip",
        "imagenet",
        "detector",
    )
    crop_budget: Annotated[int, Field(ge=0)] | Literal["auto"] = "auto"
    siglip_model: str = "google/siglip-base-patch16-224"
    imagenet_model: str = "timm/resnet18.a1_in1k"
    sam_model: str = "facebook/sam2.1-hiera-tiny"

    @property
    def models(self) -> list[str]:
        """The image models that a round with these settings may need."""
        scorers = {"siglip": self.siglip_model, "imagenet": self.imagenet_model}
        weighs = self.silver and self.weights != "off" and self.crop_budget != 0
        return [self.backbone, *(scorers[s] for s in self.scorers if weighs and s in scorers)]

    @classmethod
    def checked(cls, values: Mapping[str, object]) -> Self:
        """From users' values, which may be text."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = problem["loc"][0]
            if problem["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields)
                raise InputError(f'There is no setting "{name}". There are: {known}.') from error
            raise InputError(f'{name} cannot be "{problem["input"]}". {problem["msg"]}.') from error
