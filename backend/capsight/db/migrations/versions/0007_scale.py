"""Indexes that find the held-out images without reading all the others."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_index("ix_images_split_project_id", "images", ["split", "project_id"])
    op.create_index("ix_round_images_share_round_id", "round_images", ["share", "round_id"])
