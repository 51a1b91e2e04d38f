"""Which images can be reviewed."""

from sqlalchemy import ColumnElement, Select, select, union

from capsight.core.words import Share, Split
from capsight.db.tables import Image, Project, Round, RoundImage
from capsight.services.ledger import imports_stamp as imports_stamp
from capsight.services.ledger import last_decision_id as last_decision_id
from capsight.services.ledger import settled_pairs as settled_pairs
from capsight.services.rounds.comparison import PAIR_BASE as PAIR_BASE

_HIDDEN = (Share.TEST, Share.EXCLUDED)


def held_out(project: Project, round_: Round | None, only: int | None = None) -> Select[int]:
    """The ids of the project's test images and their copies, which reviewers never see.

    `only` narrows the search to one image.
    """
    sources = [select(Image.id).filter_by(project_id=project.id, split=Split.TEST)]
    if round_ is not None:
        shares = RoundImage.share.in_(_HIDDEN)
        sources.append(select(RoundImage.image_id).filter_by(round_id=round_.id).where(shares))
    if only is not None:
        sources = [source.where(source.selected_columns[0] == only) for source in sources]
    return select(union(*sources).subquery().c.id)


def is_shown(round_: Round | None) -> ColumnElement[bool]:
    """The condition that an `Image` is not `held_out`. It costs only the images it is asked of."""
    hidden = select(RoundImage.image_id).filter_by(round_id=round_ and round_.id, image_id=Image.id)
    return (Image.split != Split.TEST) & ~hidden.where(RoundImage.share.in_(_HIDDEN)).exists()
