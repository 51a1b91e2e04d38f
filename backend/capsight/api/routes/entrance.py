"""The two routes that need no account: the health check and the sign-in link."""

from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from capsight.api.dependencies import OpenHome, cookie_name
from capsight.api.schemas import Health
from capsight.api.site import Site
from capsight.services import access

router = APIRouter()


def sign_in_link(site: Site, secret: str, project: str | None = None) -> str:
    landing = {"project": project} if project else {}
    return f"{site.url}/sign-in?{urlencode({**landing, 'token': secret})}"


@router.get("/api/health")
async def health() -> Health:
    return Health(status="ok")


@router.get("/sign-in", include_in_schema=False)
def sign_in(request: Request, home: OpenHome, token: str = "", project: str = "") -> Response:
    """Redirects, so that the secret does not stay in the address bar."""
    response = RedirectResponse(f"/?{urlencode({'project': project})}" if project else "/", 303)
    if session := access.sign_in(home, token):
        response.set_cookie(
            cookie_name(home),
            session,
            max_age=int(access.LIFETIME[access.Purpose.SESSION].total_seconds()),
            secure=request.app.state.site.secure,
            httponly=True,
            samesite="strict",
        )
    elif access.identify(home, request.cookies.get(cookie_name(home), "")) is None:
        return PlainTextResponse(
            "This sign-in link is incomplete or no longer valid. "
            "Open the one that `capsight serve` printed when it last started.",
            401,
        )
    return response
