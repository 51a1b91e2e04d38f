"""Where errors become HTTP. Every one is answered as `{"detail": "message"}`."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from capsight.core.discretion import without_folders
from capsight.core.errors import (
    CapsightError,
    ConflictError,
    ForbiddenError,
    InputError,
    NotFoundError,
    NotReadyError,
    NotSignedInError,
    StorageError,
    TooOftenError,
    UnavailableError,
)

STATUS = {
    NotSignedInError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    InputError: 422,
    TooOftenError: 429,
    NotReadyError: 503,
    StorageError: 507,
}


def problem(status: int, message: str) -> JSONResponse:
    return JSONResponse({"detail": message}, status)


def _told(request: Request, error: CapsightError) -> str:
    """Only administrators learn where the server keeps things."""
    caller = getattr(request.state, "caller", None)
    if caller and caller.admin:
        return str(error)
    if isinstance(error, UnavailableError):
        return "The server cannot reach its database just now. Try again in a moment."
    return without_folders(str(error))


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(CapsightError)
    async def domain_error(request: Request, error: CapsightError) -> JSONResponse:
        status = next((code for kind, code in STATUS.items() if isinstance(error, kind)), 500)
        answer = problem(status, _told(request, error))
        if isinstance(error, NotSignedInError):
            answer.headers["WWW-Authenticate"] = "Bearer"
        if isinstance(error, TooOftenError):
            answer.headers["Retry-After"] = str(error.seconds)
        return answer

    @app.exception_handler(RequestValidationError)
    async def invalid_request(request: Request, error: RequestValidationError) -> JSONResponse:
        faults = (
            f"{'.'.join(map(str, fault['loc']))[:80]}: {fault['msg']}"
            for fault in error.errors()[:5]
        )
        return problem(422, f"The request is not valid. {'; '.join(faults)}.")

    @app.exception_handler(Exception)
    async def bug(request: Request, error: Exception) -> JSONResponse:
        return problem(500, "Capsight hit a bug. The terminal that runs it has the details.")
