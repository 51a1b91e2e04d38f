"""Every route in the OpenAPI schema, and who is meant to reach it.

The table is written from the manual, not from the routes' declarations. A route that changes
something and is not in it fails the tests, and a read that is not in it is for every member.
"""

import re
from dataclasses import dataclass
from functools import cache

from capsight.api.app import create_api

PROJECT = "/api/projects/{project}"
RANKS = ["anybody", "account", "viewer", "annotator", "reviewer", "owner", "administrator"]

TABLE = {
    "anybody": """
        GET /api/health
        POST /api/sign-in
        POST /api/sign-out
        POST /api/invitation/preview
        POST /api/invitation/accept
        POST /api/reset/preview
        POST /api/reset/accept
    """,
    "account": """
        GET /api/projects
        GET /api/me
        PUT /api/me/password
        POST /api/me/sign-out-everywhere
        POST /api/me/memberships
        GET /api/me/tokens
        POST /api/me/tokens
        DELETE /api/me/tokens/{token_id}
    """,
    "viewer": """
        PUT …/presence
    """,
    "annotator": """
        POST …/decisions
        POST …/decisions/batch
        POST …/images/{image_id}/snap
        POST …/images/{image_id}/snap/prepare
        POST …/sessions/{session_id}/batch
        DELETE …/sessions/{session_id}/batch
        POST …/sessions/{session_id}/decisions
        POST …/sessions/{session_id}/images/{image_id}/done
        POST …/sessions/{session_id}/images/{image_id}/skip
    """,
    "reviewer": """
        PUT …/decisions/{decision_id}/veto
        POST …/word-decisions
        POST …/workbench/edits
        PUT …/second-look/dismissals/{key}
        DELETE …/second-look/dismissals/{key}
        POST …/jobs
        POST …/jobs/{job_id}/cancel
        GET …/disputes
        GET …/sessions/{session_id}/disputes/{image_id}
        POST …/sessions/{session_id}/disputes/{image_id}
        GET …/undos
        GET …/undos/preview
        POST …/undos
        POST …/undos/{undo_id}/restore
    """,
    "owner": """
        POST …/labels
        PATCH …/labels/{label_id}
        DELETE …/labels/{label_id}
        POST …/labels/{label_id}/merge
        DELETE …/labels/{label_id}/merge
        PATCH …/settings
        POST …/tuning
        POST …/rounds/{number}/use
        PUT …/members/{name}
        DELETE …/members/{name}
        GET …/invitations
        POST …/invitations
        DELETE …/invitations/{invitation_id}
        POST …/sessions
        POST …/sessions/{session_id}/close
    """,
    "administrator": """
        GET /api/metrics
        GET /api/admin/people
        PATCH /api/admin/people/{name}
        POST /api/admin/people/{name}/reset-link
        POST /api/admin/people/{name}/sign-out
        GET /api/admin/import-roots
        POST /api/admin/imports
        GET /api/admin/jobs/{job_id}
    """,
}
LEAST = {line.strip(): rank for rank, lines in TABLE.items() for line in lines.strip().splitlines()}


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    query: dict  # whether each is required, by name

    def __str__(self):
        return f"{self.method} {self.path.replace(PROJECT, '…')}"

    @property
    def in_project(self):
        return self.path.startswith(PROJECT)

    @property
    def least(self):
        if self.method == "GET" and self.in_project:
            return LEAST.get(str(self), "viewer")
        assert str(self) in LEAST, f"Say in {__name__} who may use {self}."
        return LEAST[str(self)]

    @property
    def in_path(self):
        return re.findall(r"\{(\w+)\}", self.path)

    def send(self, client, values, headers, body=None, also=()):
        """`values` fill the path, the required parts of the query, and those named in `also`."""
        query = {name: values[name] for name, must in self.query.items() if must or name in also}
        address = self.path.format_map(values)
        return client.request(self.method, address, params=query, headers=headers, json=body)


@cache
def every_route():
    found = []
    for path, operations in create_api().openapi()["paths"].items():
        for method, operation in operations.items():
            asked = [one for one in operation.get("parameters", []) if one["in"] == "query"]
            found.append(Route(method.upper(), path, {p["name"]: p["required"] for p in asked}))
    return found
