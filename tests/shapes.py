"""A small world of coloured shapes, and tiny models for it, so that tests download nothing."""

import json
import random

import PIL.Image
import PIL.ImageDraw

from capsight.core.words import Split
from capsight.services.importing import import_paths
from tests.samples import box_file, caption_file, save

COLOURS = {"ball": (225, 50, 40), "crate": (40, 90, 225), "leaf": (40, 190, 70)}
SIZE = (192, 144)
WORDS = ["a", "and", "ball", "crate", "leaf", "sphere", "on", "the", "floor", "photo", "of"]


def draw(path, seed):
    """Returns the scene's boxes as (label, [x, y, width, height])."""
    chance = random.Random(seed)
    image = PIL.Image.new("RGB", SIZE, (chance.randint(200, 245),) * 3)
    pen, boxes = PIL.ImageDraw.Draw(image), []
    for side, label in enumerate(chance.sample(list(COLOURS), 2)):
        width, height = chance.randint(40, 80), chance.randint(40, 90)
        x, y = 96 * side + chance.randint(0, 95 - width), chance.randint(0, 143 - height)
        shape = pen.ellipse if label == "ball" else pen.rectangle
        shape((x, y, x + width, y + height), fill=COLOURS[label])
        boxes.append((label, [x, y, width, height]))
    save(path, image)
    return boxes


def caption(number, boxes):
    """Every fourth one omits an object, and every seventh names one that is not there."""
    named = [label for label, _ in boxes]
    if number % 7 == 6:
        named = list(COLOURS)
    elif number % 4 == 3:
        named = named[:1]
    return f"A {' and a '.join(named)} on the floor."


def write_world(folder, gold=30, unboxed=24, test=12):
    """Returns the paths to import for each split, and the true boxes by file name."""
    truth, paths = {}, {}
    for split, count, boxed in ((Split.TRAIN, gold + unboxed, gold), (Split.TEST, test, test)):
        names = [f"{split}-{number:02}.png" for number in range(count)]
        truth |= {name: draw(folder / split / name, name) for name in names}
        captions = {name: [caption(n, truth[name])] for n, name in enumerate(names)}
        boxes = {name: truth[name] for name in names[:boxed]}
        paths[split] = [
            folder / split,
            box_file(folder / f"boxes-{split}.json", boxes, labels=list(COLOURS), size=SIZE),
            caption_file(folder / f"captions-{split}.json", captions),
        ]
    return paths, truth


def import_world(home, paths, project="shapes"):
    for split, listed in paths.items():
        assert not import_paths(home, project, listed, split=split).refused


def write_models(folder):
    """Untrained models of the real architectures. Returns the settings that use them."""
    import timm
    import torch
    import transformers
    from safetensors.torch import save_file

    torch.manual_seed(0)
    small = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokenizer = transformers.BertTokenizer({word: n for n, word in enumerate(special + WORDS)})
    text = {**small, "intermediate_size": 32, "vocab_size": 32, "max_position_embeddings": 16}
    vision = {**small, "intermediate_size": 32, "image_size": 64, "patch_size": 32}
    models = {
        "backbone": transformers.Dinov2Model(transformers.Dinov2Config(**small, image_size=112)),
        "text_model": transformers.BertModel(transformers.BertConfig(**text)),
        "siglip_model": transformers.SiglipModel(
            transformers.SiglipConfig(text_config=text, vision_config=vision)
        ),
    }
    for name, model in models.items():
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)

    network, place = timm.create_model("test_resnet", num_classes=5), folder / "imagenet_model"
    place.mkdir()
    save_file(network.state_dict(), place / "model.safetensors")
    facts = {"architecture": "test_resnet", "num_classes": 5}
    facts["pretrained_cfg"] = {"mean": [0.5] * 3, "std": [0.5] * 3}
    (place / "config.json").write_text(json.dumps(facts))
    folders = {name: str(folder / name) for name in [*models, "imagenet_model"]}
    return {**folders, "pixels": 112, "views": 4, "effort": 0.3, "crop_budget": 20}
