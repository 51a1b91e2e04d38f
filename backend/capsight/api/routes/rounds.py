"""Rounds' scores, and going back to one."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{project}")
