"""Every table."""

from capsight.db.tables.accounts import Invitation, Member, SignInAttempt
from capsight.db.tables.arrangement import Pin, RowName, TreeNode
from capsight.db.tables.base import Base
from capsight.db.tables.data import (
    AnnotationFile,
    Caption,
    CheckedImage,
    Folder,
    GoldBox,
    Image,
    Label,
    Project,
)
from capsight.db.tables.keeping import PrunedRound
from capsight.db.tables.labels import FormerName, ImageChange, RetiredLabel
from capsight.db.tables.live import Announcement, Presence
from capsight.db.tables.rounds import Detection, ExtractedLabel, Mismatch, Round, RoundImage
from capsight.db.tables.second_look import Dismissal
from capsight.db.tables.sessions import (
    AnnotationSession,
    BlindAct,
    Lease,
    MassUndo,
    SessionDecision,
    SessionImage,
)
from capsight.db.tables.steering import Tuning, Veto
from capsight.db.tables.team import Decision, Job, Token, User
from capsight.db.tables.words import WordDecision
from capsight.db.tables.workers import HomeMark, Shard, Worker, WorkLease

__all__ = [
    "AnnotationFile",
    "AnnotationSession",
    "Announcement",
    "Base",
    "BlindAct",
    "Caption",
    "CheckedImage",
    "Decision",
    "Detection",
    "Dismissal",
    "ExtractedLabel",
    "Folder",
    "FormerName",
    "GoldBox",
    "HomeMark",
    "Image",
    "ImageChange",
    "Invitation",
    "Job",
    "Label",
    "Lease",
    "MassUndo",
    "Member",
    "Mismatch",
    "Pin",
    "Presence",
    "Project",
    "PrunedRound",
    "RetiredLabel",
    "Round",
    "RoundImage",
    "RowName",
    "SessionDecision",
    "SessionImage",
    "Shard",
    "SignInAttempt",
    "Token",
    "TreeNode",
    "Tuning",
    "User",
    "Veto",
    "WordDecision",
    "WorkLease",
    "Worker",
]
