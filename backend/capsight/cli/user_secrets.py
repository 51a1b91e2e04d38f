"""The commands of `capsight user` that make links and tokens. Each is printed only once."""

from datetime import datetime
from typing import Annotated

import typer

from capsight.cli.console import HomeOption, JsonFlag, ProjectName, err, open_home
from capsight.cli.serve import DEFAULT_HOST, DEFAULT_PORT
from capsight.cli.users import Name, RoleOption, report, report_all
from capsight.core.errors import InputError
from capsight.core.words import Role

LOCAL_URL = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"
UrlOption = Annotated[
    str,
    typer.Option("--url", envvar="CAPSIGHT_PUBLIC_URL", help="The address that people open."),
]

app = typer.Typer()


@app.command()
def invite(
    project: ProjectName,
    role: RoleOption = Role.ANNOTATOR,
    note: Annotated[str, typer.Option(help="Whom it is for. Only owners see it.")] = "",
    days: Annotated[int, typer.Option(help="How long it works.")] = 7,
    url: UrlOption = LOCAL_URL,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Print a link that lets one person join a project."""
    from capsight.services.accounts import invitations

    made = invitations.invite(open_home(home), project, role, _origin(url), note=note, days=days)
    err.print(f"This link works once, until {_when(made.expires_at)}:")
    report(made, as_json, made.link)


@app.command("invitations")
def list_invitations(
    project: ProjectName,
    revoke: Annotated[int | None, typer.Option(metavar="ID", help="Revoke this one first.")] = None,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """List a project's open invitations, or revoke one."""
    from capsight.services.accounts import invitations

    opened = open_home(home)
    if revoke is not None:
        invitations.revoke_invitation(opened, project, revoke)
    found = invitations.list_invitations(opened, project)
    lines = [f"{i.id}: {i.role}, until {_when(i.expires_at)}  {i.note}".strip() for i in found]
    report_all("invitations", found, as_json, "\n".join(lines) or "No open invitations.")


@app.command()
def reset(
    name: Name, url: UrlOption = LOCAL_URL, as_json: JsonFlag = False, home: HomeOption = None
) -> None:
    """Print a link with which an account's holder chooses a new password."""
    from capsight.services.accounts.signing_in import make_reset_link

    made = make_reset_link(open_home(home), name, _origin(url))
    err.print(f"This link works once, until {_when(made.expires_at)}:")
    report(made, as_json, made.link)


@app.command()
def token(
    name: Name,
    token_name: Annotated[str, typer.Argument(metavar="TOKEN_NAME", help="What it is for.")],
    days: Annotated[int, typer.Option(help="How long it works.")] = 90,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Print a new API token, which acts as the account."""
    from capsight.services.accounts.tokens import make_token

    made = make_token(open_home(home), name, token_name, days)
    err.print(f"This token works until {_when(made.expires_at)}, and is not shown again:")
    report(made, as_json, made.token)


@app.command("tokens")
def list_tokens(
    name: Name,
    revoke: Annotated[
        str | None, typer.Option(metavar="TOKEN_NAME", help="Revoke this one first.")
    ] = None,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """List an account's API tokens, or revoke one."""
    from capsight.services.accounts import tokens

    opened = open_home(home)
    if revoke is not None:
        tokens.revoke_token(opened, name, revoke)
    found = tokens.list_tokens(opened, name)
    lines = [f"{one.name}: until {_when(one.expires_at)}" for one in found]
    report_all("tokens", found, as_json, "\n".join(lines) or "No API tokens.")


def _origin(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise InputError(f'--url is "{url}". Give the whole address, like https://example.org.')
    return url.rstrip("/")


def _when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"
