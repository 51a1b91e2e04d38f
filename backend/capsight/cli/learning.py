"""The commands that train, score and run the detector."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from capsight.cli.console import (
    HomeOption,
    JsonFlag,
    ProjectName,
    err,
    open_home,
    out,
    print_json,
    progress_bars,
)
from capsight.core.errors import InputError

if TYPE_CHECKING:
    from capsight.db.tables import Round
    from capsight.services.evaluating import Evaluation


def train(
    project: ProjectName,
    preset: Annotated[str | None, typer.Option(metavar="fast", help="The preset.")] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start anew, not from the current round.")
    ] = False,
    no_captions: Annotated[
        bool, typer.Option("--no-captions", help="Leave the captions out of this run.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(help="The seed of this run.", show_default="0")
    ] = None,
    alpha1: Annotated[float | None, typer.Option(help="α1, the label term's weight.")] = None,
    alpha2: Annotated[float | None, typer.Option(help="α2, the flip term's weight.")] = None,
    weights: Annotated[
        str | None,
        typer.Option(metavar="max|mean|off", help="How scorers weigh a silver box."),
    ] = None,
    others: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="Any setting, such as start=fresh or crop_budget=500. backbone, text_model, "
            "siglip_model and imagenet_model take a Hugging Face name or a folder.",
        ),
    ] = None,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Train a round; after the first, update the current one. The project keeps its settings."""
    from capsight.learning.settings import Settings
    from capsight.services.projects import find_project

    named = {"preset": preset, "seed": seed, "alpha1": alpha1, "alpha2": alpha2, "weights": weights}
    changes: dict[str, object] = {name: v for name, v in named.items() if v is not None}
    for pair in others or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f'--set takes NAME=VALUE, such as start=fresh, not "{pair}".')
        changes[name.strip().replace("-", "_")] = value.strip()
    if no_captions:
        changes["captions"] = False
    # Mistakes are answered before the seconds that torch takes to load.
    Settings.checked(changes)
    opened = open_home(home)
    with opened.db.read() as session:
        find_project(session, project)

    from capsight.services import training

    with progress_bars() as progress:
        made = training.train(
            opened, project, changes, from_scratch=from_scratch, progress=progress
        )
    if as_json:
        scores = {name: made.scores[name] for name in ("map50", "map", "map75")}
        about = {"round": made.number, "parent": made.parent, "settings": made.settings}
        print_json({**about, **scores, **made.report})
    else:
        print_round(made)


def print_round(made: "Round") -> None:
    report = made.report
    for note in report["notes"]:
        out.print(note)
    minutes, seconds = divmod(round(report["seconds"]), 60)
    if made.map50 is None:
        score = "too few test boxes for a score (box more images, or import some with --split test)"
    else:
        score = f"mAP50 {made.map50:.1f} on {made.scores['test_images']:,} test images"
    out.print(f"Round {made.number}: {score}, in {minutes}:{seconds:02}.", style="bold")
    if reason := report.get("held_back"):
        out.print(f"{reason} To use it anyway, run `capsight rounds` with --use {made.number}.")
    out.print(
        f"It learned from {report['images']['train']:,} images with {report['silver_boxes']:,} "
        f"silver boxes, {report['scored_crops']:,} of them scored by classifiers."
    )


def evaluate(project: ProjectName, as_json: JsonFlag = False, home: HomeOption = None) -> None:
    """Score the current round on the test images, and its extractor on the gold images."""
    from capsight.services import evaluating

    with progress_bars() as progress:
        scores = evaluating.evaluate(open_home(home), project, progress)
    if as_json:
        print_json(scores.model_dump(exclude={"test_key"}))
    else:
        _print_evaluation(scores)


def _print_evaluation(scores: "Evaluation") -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    def shown(score: float | None) -> str:
        return "too few" if score is None else f"{score:.1f}"

    extractor = scores.extractor
    titles = ["Boxes", "AP50", "AP"] + (
        ["Caption precision", "Caption recall"] if extractor else []
    )
    columns = [Column(title, justify="right") for title in titles]
    table = Table(Column("Label", overflow="fold"), *columns, box=box.SIMPLE_HEAD)
    for name, label in scores.per_label.items():
        read = extractor.per_label.get(name) if extractor else None
        figures = [label.ap50, label.ap] + ([read.precision, read.recall] if read else [])
        table.add_row(Text(name), f"{label.boxes:,}", *map(shown, figures))
    out.print(table)
    out.print(
        f"Round {scores.round}: mAP50 {shown(scores.map50)}, mAP {shown(scores.map)}, on "
        f"{scores.test_images:,} test images with {scores.test_boxes:,} boxes.",
        style="bold",
    )
    for note in scores.notes:
        out.print(note)
    if scores.left_out:
        out.print(
            f"{scores.left_out:,} test images are left out: this round was trained on them. "
            "Train again to score them."
        )
    if extractor:
        out.print(
            f"Labels from captions: cross-validated F1 {shown(extractor.f1)}; "
            f"matching names gives {shown(extractor.f1_name_matching)}."
        )


def predict(
    project: ProjectName,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Images or folders.")],
    destination: Annotated[
        Path, typer.Option("--out", metavar="FILE.json", help="The COCO file to write.")
    ],
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Leave out fainter boxes; 0.5 keeps likely ones.")
    ] = 0,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Detect objects in any images with the current round."""
    from capsight.core.words import CONFIDENT
    from capsight.services.prediction import predict_to_file

    with progress_bars() as progress:
        made = predict_to_file(
            open_home(home),
            project,
            paths,
            destination,
            min_confidence=min_confidence,
            progress=progress,
        )
    scores = [box.score or 0 for image in made.images for box in image.boxes]
    if as_json:
        counts = {"images": len(made.images), "detections": len(scores)}
        print_json({"out": destination, **counts, "skipped": made.skipped})
        return
    for reason in made.skipped:
        err.print(f"Skipped: {reason}", style="yellow")
    out.print(
        f"Wrote {destination}: {len(made.images):,} images with {len(scores):,} detections, "
        f"{sum(score >= CONFIDENT for score in scores):,} of them with confidence 0.5 or more."
    )
