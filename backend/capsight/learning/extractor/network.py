"""Chen et al.'s extractor, two dense layers on frozen word vectors, on top of a prior.

Alone, the layers need thousands of examples to catch up with name matching. So they only correct a
prior that needs none: a weighted sum of clues about a term and a label, whose few weights all
labels share. Each term also has a logit of its own for each label, which only repeated evidence
moves: that learns jargon whose vector says nothing.
"""

from collections.abc import Sequence, Sized
from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional

from capsight.core.boxes import Flags
from capsight.learning.extractor.table import WordTable

Bags = list[Tensor]
"""An image's captions, each as the rows of its terms."""

_PRIOR = (11.0, 3.0, 4.0, 1.5)  # similarity, lead over other labels, company, same name
_BATCH = 128
_OWN_VARIANCE = 1.0


@dataclass(frozen=True, eq=False)
class Vocabulary:
    baseline: WordTable
    vectors: Tensor  # (terms, dimensions)
    clues: Tensor  # (terms, labels, 4)

    @staticmethod
    def of(
        baseline: WordTable, vectors: Tensor, names: Tensor, images: Sequence[Bags]
    ) -> "Vocabulary":
        """`images` need no labels: they only show which terms keep company with which names."""
        named = torch.from_numpy(baseline.logits > 0).float()
        similarity = vectors @ names.T
        lead = similarity - similarity.amax(dim=1, keepdim=True)

        rows = [torch.cat(bags).unique().numpy() for bags in images]
        starts = np.cumsum([0, *map(len, rows)])
        uses = csr_array(
            (np.ones(starts[-1], np.float32), np.concatenate(rows), starts),
            shape=(len(rows), len(vectors)),
        )
        together = (uses.T @ ((uses @ csr_array(named.numpy())) > 0)).toarray()
        company = torch.from_numpy(together / (uses.sum(axis=0)[:, None] + 3)) * (1 - named)

        clues = [(similarity - 0.72).clamp(min=-0.35), lead.clamp(min=-0.25), company, named]
        distinctive = functional.normalize(vectors - vectors.mean(dim=0), dim=1)
        return Vocabulary(baseline, distinctive, torch.stack(clues, dim=-1))


class _Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        last = nn.Linear(256, vocabulary.clues.shape[1])
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        first = nn.Linear(vocabulary.vectors.shape[1], 256)
        self.layers = nn.Sequential(nn.Dropout(0.3), first, nn.ReLU(), last)
        self.prior = nn.Parameter(torch.tensor(_PRIOR))
        self.own = nn.Parameter(torch.zeros(vocabulary.clues.shape[:2]))
        self.bias = nn.Parameter(torch.tensor(0.0))
        self.agreement = nn.Parameter(torch.tensor(3.0))

    def forward(self, rows: Tensor) -> Tensor:
        """The logits of terms, (rows, labels)."""
        correction: Tensor = self.layers(4 * self.vocabulary.vectors[rows])
        return self.vocabulary.clues[rows] @ self.prior + self.bias + self.own[rows] + correction

    def image_logits(self, images: Sequence[Bags]) -> Tensor:
        """What `WordTable.extract` computes, for a batch and with gradients."""
        bags = [bag for image in images for bag in image]
        rows, places = torch.cat(bags).unique(return_inverse=True)
        each = _maximum(self(rows), places, _starts(bags))
        captions, starts = torch.arange(len(bags)), _starts(images)
        share = functional.embedding_bag(captions, each.sigmoid(), starts, mode="mean")
        return _maximum(each, captions, starts) + self.agreement * (share - 0.5)


def _starts(groups: Sequence[Sized]) -> Tensor:
    return torch.tensor([0, *map(len, groups[:-1])]).cumsum(0)


def _maximum(logits: Tensor, rows: Tensor, starts: Tensor) -> Tensor:
    """Over each group of rows. The gradient is a soft maximum's, so that runners-up learn."""
    hard = functional.embedding_bag(rows, logits.detach(), starts, mode="max")
    soft = functional.embedding_bag(rows, logits.clamp(-30, 30).exp(), starts, mode="sum").log()
    return hard + soft - soft.detach()


def fit_table(
    vocabulary: Vocabulary, images: Sequence[Bags], present: Flags, known: Flags, seed: int
) -> WordTable:
    """Learn from images whose labels are `present` or not, wherever that is `known`."""
    torch.manual_seed(seed)
    network = _Network(vocabulary)
    truth = torch.from_numpy(present).float()
    rarity = (truth.sum(dim=0) + 5) ** -0.5  # Scores average over labels, so rare ones matter.
    weights = torch.from_numpy(known) * rarity / rarity.mean()
    steps = int(np.clip(len(images) / 8, 100, 800))
    # With few examples the layers are held near zero, and the prior decides.
    decay = min(2500 / len(images), 20)
    optimizer = torch.optim.AdamW(
        [
            {"params": network.layers.parameters(), "lr": 0.005, "weight_decay": decay},
            {"params": [network.prior, network.bias, network.agreement], "weight_decay": 0},
            {"params": [network.own], "lr": 0.3, "weight_decay": 0},
        ],
        lr=0.03,
        fused=True,
    )
    rates = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for _ in range(steps):
        batch = torch.randperm(len(images))[:_BATCH]
        logits = network.image_logits([images[row] for row in batch.tolist()])
        loss = functional.binary_cross_entropy_with_logits(logits, truth[batch], weights[batch])
        optimizer.zero_grad()
        doubt = network.own.square().sum() / (2 * _OWN_VARIANCE * len(images))
        (loss * truth.shape[1] + doubt).backward()
        optimizer.step()
        rates.step()

    with torch.no_grad():
        table = network.eval()(torch.arange(len(vocabulary.vectors))).numpy()
    agreement = max(network.agreement.item(), 0)
    # A label's own name always gives it, even when the image's other captions disagree.
    baseline = vocabulary.baseline
    table = np.where(baseline.logits > 0, np.maximum(table, agreement / 2 + 0.1), table)
    return WordTable(baseline.names, baseline.terms, table, agreement)
