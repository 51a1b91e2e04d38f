"""Annotation sessions, leases, blind answers and mass undos."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "annotation_sessions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column(
            "task",
            sa.Enum(
                "BOX_EVERYTHING",
                "CHECK_LABEL",
                "SETTLE_MISMATCHES",
                name="sessiontask",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("label_id", sa.Integer(), nullable=True),
        sa.Column("instructions", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("people", sa.Integer(), nullable=False),
        sa.Column("batch_size", sa.Integer(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("closed_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["author_id"], ["users.id"], name=op.f("fk_annotation_sessions_author_id")
        ),
        sa.ForeignKeyConstraint(
            ["label_id"],
            ["labels.id"],
            name=op.f("fk_annotation_sessions_label_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name=op.f("fk_annotation_sessions_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_annotation_sessions")),
        sa.UniqueConstraint(
            "project_id", "key", name=op.f("uq_annotation_sessions_project_id_key")
        ),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mass_undos",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("reviewer_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("session_id", sa.Integer(), nullable=True),
        sa.Column("since", sa.DateTime(), nullable=True),
        sa.Column("until_id", sa.Integer(), nullable=False),
        sa.Column("undone", sa.Integer(), nullable=False),
        sa.Column("kept", sa.Integer(), nullable=False),
        sa.Column("word_ids", sa.JSON(), nullable=False),
        sa.Column("vetoes", sa.JSON(), nullable=False),
        sa.Column("undone_up_to", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("restorer_id", sa.Integer(), nullable=True),
        sa.Column("restored", sa.Integer(), nullable=False),
        sa.Column("restored_up_to", sa.Integer(), nullable=False),
        sa.Column("restored_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name=op.f("fk_mass_undos_project_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["restorer_id"], ["users.id"], name=op.f("fk_mass_undos_restorer_id")
        ),
        sa.ForeignKeyConstraint(
            ["reviewer_id"], ["users.id"], name=op.f("fk_mass_undos_reviewer_id")
        ),
        sa.ForeignKeyConstraint(
            ["session_id"], ["annotation_sessions.id"], name=op.f("fk_mass_undos_session_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_mass_undos_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mass_undos")),
        sa.UniqueConstraint("project_id", "key", name=op.f("uq_mass_undos_project_id_key")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "session_images",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("session_id", sa.Integer(), nullable=False),
        sa.Column("image_id", sa.Integer(), nullable=False),
        sa.Column("wanted", sa.Integer(), nullable=False),
        sa.Column("finished", sa.Integer(), nullable=False),
        sa.Column(
            "stage",
            sa.Enum(
                "OPEN",
                "DONE",
                "AGREED",
                "DISPUTED",
                "SETTLED",
                name="stage",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("start_id", sa.Integer(), nullable=True),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("reviewer_id", sa.Integer(), nullable=True),
        sa.Column("taken_from_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["image_id"], ["images.id"], name=op.f("fk_session_images_image_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["reviewer_id"], ["users.id"], name=op.f("fk_session_images_reviewer_id")
        ),
        sa.ForeignKeyConstraint(
            ["session_id"],
            ["annotation_sessions.id"],
            name=op.f("fk_session_images_session_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["taken_from_id"], ["users.id"], name=op.f("fk_session_images_taken_from_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_session_images")),
        sa.UniqueConstraint(
            "image_id", "session_id", name=op.f("uq_session_images_image_id_session_id")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_session_images_session_id_stage_id"),
        "session_images",
        ["session_id", "stage", "id"],
        unique=False,
    )
    op.create_table(
        "leases",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("session_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=False),
        sa.Column(
            "state",
            sa.Enum(
                "HELD",
                "FINISHED",
                "SKIPPED",
                "RETURNED",
                name="leasestate",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("worked", sa.Boolean(), nullable=False),
        sa.Column("doubted", sa.Boolean(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("moved_at", sa.DateTime(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("claims", sa.Integer(), nullable=True),
        sa.Column("upheld", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["item_id"], ["session_images.id"], name=op.f("fk_leases_item_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["session_id"],
            ["annotation_sessions.id"],
            name=op.f("fk_leases_session_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_leases_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_leases")),
        sa.UniqueConstraint("item_id", "user_id", name=op.f("uq_leases_item_id_user_id")),
    )
    op.create_index(
        op.f("ix_leases_session_id_user_id_batch"),
        "leases",
        ["session_id", "user_id", "batch"],
        unique=False,
    )
    op.create_index(
        op.f("ix_leases_state_expires_at"), "leases", ["state", "expires_at"], unique=False
    )
    op.create_table(
        "session_decisions",
        sa.Column("decision_id", sa.Integer(), nullable=False),
        sa.Column("session_id", sa.Integer(), nullable=False),
        sa.Column("vouched", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["decision_id"],
            ["decisions.id"],
            name=op.f("fk_session_decisions_decision_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["session_id"],
            ["annotation_sessions.id"],
            name=op.f("fk_session_decisions_session_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("decision_id", name=op.f("pk_session_decisions")),
    )
    op.create_index(
        op.f("ix_session_decisions_session_id"), "session_decisions", ["session_id"], unique=False
    )
    op.create_table(
        "blind_acts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("session_id", sa.Integer(), nullable=False),
        sa.Column("lease_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("act", sa.JSON(), nullable=False),
        sa.Column("undoes_id", sa.Integer(), nullable=True),
        sa.Column("decision_id", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["decision_id"], ["decisions.id"], name=op.f("fk_blind_acts_decision_id")
        ),
        sa.ForeignKeyConstraint(
            ["lease_id"], ["leases.id"], name=op.f("fk_blind_acts_lease_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["session_id"],
            ["annotation_sessions.id"],
            name=op.f("fk_blind_acts_session_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["undoes_id"],
            ["blind_acts.id"],
            name=op.f("fk_blind_acts_undoes_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_blind_acts")),
        sa.UniqueConstraint("session_id", "key", name=op.f("uq_blind_acts_session_id_key")),
        sa.UniqueConstraint("undoes_id", name=op.f("uq_blind_acts_undoes_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_blind_acts_lease_id"), "blind_acts", ["lease_id"], unique=False)
