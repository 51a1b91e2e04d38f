"""The words that give a label."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{project}")
