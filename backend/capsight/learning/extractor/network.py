"""Chen et al.'s extractor, two dense layers on frozen word vectors, on top of a prior.

Alone, the layers need thousands of examples to catch up with name matching. So they only correct a
prior that needs none: a weighted sum of clues about a term and a label, whose few weights all
labels share. Each term also has a logit of its own for each label, which only repeated evidence
moves: that learns jargon whose vector says nothing.
"""

import math
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional

from capsight.core.boxes import Flags, Floats, Ints
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.table import WordTable

_PRIOR = (11.0, 3.0, 4.0, 1.5, 1.0)  # similarity, lead, company, same name, kind of
_BATCH = 128


@dataclass(frozen=True, eq=False)
class Vocabulary:
    vectors: Tensor  # (terms, dimensions), unit
    names: Tensor  # (labels, dimensions), unit
    middle: Tensor  # (dimensions,): the mean of `vectors`
    named: Flags  # (terms, labels)
    clues: Tensor  # (5, terms, labels)

    @staticmethod
    def of(corpus: Corpus, vectors: Tensor, names: Tensor, kinds: Flags) -> "Vocabulary":
        """`corpus` needs no labels: it only shows which terms keep company with which names.

        `kinds` (terms, labels) says where a dictionary calls the term a kind of the label.
        """
        named = WordTable.of_names(corpus).lifts.toarray() > 0
        starts = corpus.caption_starts[corpus.image_starts]
        each = (np.ones(len(corpus.stream), np.float32), corpus.stream.copy(), starts)
        uses = csr_array(each, shape=(len(corpus), len(vectors)))
        uses.sum_duplicates()
        uses.data[:] = 1
        together = (uses.T @ ((uses @ csr_array(named)) > 0)).toarray()
        company = together / (uses.sum(axis=0)[:, None] + 3) * ~named
        spelling = torch.from_numpy(np.stack([company, named, kinds & ~named])).float()
        # An unlike vector does not count against the dictionary: "kids" is far from "person".
        likeness = _likeness(vectors, names)
        likeness = torch.where(spelling[2] > 0, likeness.clamp(min=0), likeness)
        clues = torch.cat([likeness, spelling])
        return Vocabulary(vectors, names, vectors.mean(dim=0), named, clues)


def _likeness(vectors: Tensor, names: Tensor) -> Tensor:
    """The two clues that a vector gives: its similarity to each name, and its lead over others."""
    similarity = vectors @ names.T
    lead = similarity - similarity.amax(dim=1, keepdim=True)
    return torch.stack([(similarity - 0.72).clamp(min=-0.35), lead.clamp(min=-0.25)])


class Network(nn.Module):
    """The `used` terms, which are those of its examples, have logits of their own."""

    def __init__(self, vocabulary: Vocabulary, used: Ints, layered: bool) -> None:
        super().__init__()
        self.vocabulary, self.used = vocabulary, torch.from_numpy(used).long()
        labels, dimensions = vocabulary.names.shape
        self.layers = nn.Sequential()
        if layered:
            first, last = nn.Linear(dimensions, 256), nn.Linear(256, labels)
            nn.init.zeros_(last.weight)
            nn.init.zeros_(last.bias)
            self.layers.extend(nn.Sequential(nn.Dropout(0.3), first, nn.ReLU(), last))
        self.prior = nn.Parameter(torch.tensor(_PRIOR))
        self.own = nn.Parameter(torch.zeros(len(used), labels))
        self.bias = nn.Parameter(torch.tensor(0.0))
        self.agreement = nn.Parameter(torch.tensor(3.0))

    def forward(self, clues: Tensor, vectors: Tensor) -> Tensor:
        """The logits (terms, labels) of terms, less their own, from the first so many clues."""
        weighed = (self.prior[: len(clues)] @ clues.flatten(1)).view(clues.shape[1:])
        logits = weighed + self.bias
        if self.layers:
            distinctive = functional.normalize(vectors - self.vocabulary.middle)
            logits = logits + self.layers(4 * distinctive)
        return logits

    @torch.no_grad()
    def table(self) -> WordTable:
        words = self.vocabulary
        logits = self.eval()(words.clues, words.vectors).index_add(0, self.used, self.own).numpy()
        agreement = max(self.agreement.item(), 0)
        # A label's own name always gives it, even when the image's other captions disagree.
        logits[words.named] = np.maximum(logits[words.named], agreement / 2 + 0.1)
        return WordTable.of(logits, agreement)

    @torch.no_grad()
    def logits_of(self, vectors: Floats) -> Floats:
        """For vectors that are no term's, and so have no spelling to give clues."""
        unit = functional.normalize(torch.from_numpy(vectors))
        logits: Floats = self.eval()(_likeness(unit, self.vocabulary.names), unit).numpy()
        return logits


class _Groups:
    """Rows in groups, for taking each group's maximum."""

    def __init__(self, rows: Ints, starts: Ints, count: int) -> None:
        self.rows, self.starts = torch.from_numpy(rows).long(), torch.from_numpy(starts[:-1])
        members = (np.ones(len(rows), np.float32), rows, starts)
        self.members = csr_array(members, shape=(len(starts) - 1, count))

    def maximum(self, logits: Tensor) -> Tensor:
        """The gradient is a soft maximum's, so that runners-up learn."""
        hard = functional.embedding_bag(self.rows, logits.detach(), self.starts, mode="max")
        maximum: Tensor = _SoftGradient.apply(logits, hard, self.members)
        return maximum


class _SoftGradient(torch.autograd.Function):
    """Two sparse products, which take a fraction of the time of `embedding_bag`'s own backward."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, hard: Tensor, members: csr_array) -> Tensor:
        ctx.odds, ctx.members = np.exp(logits.detach().numpy().clip(-30, 30)), members
        return hard.clone()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        shares = ctx.members.T @ (gradient.numpy() / (ctx.members @ ctx.odds))
        return torch.from_numpy(ctx.odds * shares), None, None


class _Batch:
    def __init__(self, network: Network, examples: Corpus, images: Ints) -> None:
        corpus = examples[images]
        rows, places = np.unique(corpus.stream, return_inverse=True)
        self.network, self.images = network, images
        self.own = torch.searchsorted(network.used, torch.from_numpy(rows).long())
        self.clues = network.vocabulary.clues[:, rows]
        self.vectors = network.vocabulary.vectors[rows]
        self.captions = _Groups(places, corpus.caption_starts, len(rows))
        count = len(corpus.image_of)
        self.of_images = _Groups(np.arange(count), corpus.image_starts, count)

    def image_logits(self) -> Tensor:
        """What `WordTable.read` computes, for all labels and with gradients."""
        network, images = self.network, self.of_images
        terms = network(self.clues, self.vectors) + network.own.index_select(0, self.own)
        each = self.captions.maximum(terms)
        share = functional.embedding_bag(images.rows, each.sigmoid(), images.starts, mode="mean")
        return images.maximum(each) + network.agreement * (share - 0.5)


def fit_network(
    vocabulary: Vocabulary, examples: Corpus, present: Flags, known: Flags, seed: int, layered: bool
) -> Network:
    """Learn from images whose labels are `present` or not, wherever that is `known`."""
    torch.manual_seed(seed)
    network = Network(vocabulary, np.unique(examples.stream), layered)
    truth = torch.from_numpy(present).float()
    rarity = (truth.sum(dim=0) + 5) ** -0.5  # Scores average over labels, so rare ones matter.
    weights = torch.from_numpy(known) * rarity / rarity.mean()
    steps = int(np.clip(len(examples) // (8 if layered else 12), 40, 800))
    decay, own_variance = 2500 / len(examples), 1 if layered else 2
    groups: list[dict[str, Any]] = [
        {"params": [*network.layers.parameters()], "lr": 0.005, "weight_decay": decay},
        {"params": [network.prior, network.bias, network.agreement]},
        {"params": [network.own], "lr": 0.3},
    ]
    optimizer = torch.optim.AdamW(groups, lr=0.03 if layered else 0.07, weight_decay=0, fused=True)
    rates = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    order = np.random.default_rng(seed).permutation(len(examples))
    parts = np.array_split(order, math.ceil(len(order) / _BATCH))
    for batch in islice(cycle(_Batch(network, examples, images) for images in parts), steps):
        rows = batch.images
        loss = functional.binary_cross_entropy_with_logits(
            batch.image_logits(), truth[rows], weights[rows]
        )
        optimizer.zero_grad()
        doubt = network.own.square().sum() / (2 * own_variance * len(examples))
        (loss * truth.shape[1] + doubt).backward()
        optimizer.step()
        rates.step()
    return network
