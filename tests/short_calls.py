"""Stand-ins for the models behind short calls, and a tiny SAM of the real architecture."""

import numpy as np

from capsight.db.tables import Project
from capsight.learning.settings import Settings
from capsight.services.search.catalogue import load_catalogue
from capsight.services.search.index import open_index
from capsight.services.short_calls.calls import EmbedText
from tests.seeding_views import PLACES


class PlantedModels:
    """A text points at the places that it names. A snap gives `box`, in fractions."""

    def __init__(self, box=(0.25, 0.25, 0.75, 0.5)):
        self.box, self.asked, self.hinted = box, [], []

    def ask(self, call):
        self.asked.append(call)
        if isinstance(call, EmbedText):
            return [float(place in call.text) for place in PLACES]
        return list(self.box)

    def hint(self, call, asker):
        self.hinted.append(call)


def plant_index(home, world, image_ids):
    """Index these images of `seed_views`, each pointing at its topic's place."""
    with home.db.read() as session:
        catalogue = load_catalogue(session, session.get(Project, world.id))
    vectors = np.eye(len(PLACES), dtype=np.float32)[[world.topic_of[i] for i in image_ids]]
    digests = catalogue.digests[catalogue.ids.searchsorted(image_ids)]
    open_index(home, Settings().siglip_model).extended(digests, vectors)


def write_sam(folder):
    """Untrained, for 64 pixels."""
    import torch
    import transformers

    torch.manual_seed(0)
    widths = [8, 16, 32, 64]
    hiera = transformers.Sam2HieraDetConfig(
        hidden_size=8,
        embed_dim_per_stage=widths,
        blocks_per_stage=[1, 1, 1, 1],
        global_attention_blocks=[],
        num_attention_heads_per_stage=[1, 1, 1, 1],
    )
    config = transformers.Sam2Config(
        vision_config=transformers.Sam2VisionConfig(
            backbone_config=hiera, backbone_channel_list=widths[::-1], fpn_hidden_size=32
        ),
        prompt_encoder_config={"hidden_size": 32, "image_size": 64},
        mask_decoder_config={"hidden_size": 32, "mlp_dim": 32, "iou_head_hidden_dim": 16},
    )
    transformers.Sam2Model(config).save_pretrained(folder)
    return str(folder)
