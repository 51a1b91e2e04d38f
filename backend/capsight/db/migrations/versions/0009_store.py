"""Indexes that find a project's newest image and decision on PostgreSQL too."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.drop_index(op.f("ix_images_project_id"), table_name="images")
    op.create_index(op.f("ix_images_project_id_id"), "images", ["project_id", "id"])
    op.drop_index(op.f("ix_decisions_project_id"), table_name="decisions")
    op.create_index(op.f("ix_decisions_project_id_id"), "decisions", ["project_id", "id"])
