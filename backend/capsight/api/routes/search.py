"""Finding images and boxes."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{project}")
