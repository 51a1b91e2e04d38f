"""The Overview: the label tree, the image rows and their links."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{project}")
