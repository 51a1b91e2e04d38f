"""The application factory."""

from fastapi import APIRouter, FastAPI

from capsight.api.routes import images, jobs, projects
from capsight.api.schemas import Health, Problem


def health() -> Health:
    return Health(status="ok")


def create_api() -> FastAPI:
    """The routes alone, which need no home to describe themselves."""
    app = FastAPI(
        title="Capsight",
        openapi_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={"default": {"model": Problem, "description": "Refused or failed"}},
    )
    app.get("/api/health")(health)
    signed_in = APIRouter(prefix="/api")
    for router in (projects.router, images.router, jobs.router):
        signed_in.include_router(router)
    app.include_router(signed_in)
    return app
