"""The grid of an image cluster."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{project}")
