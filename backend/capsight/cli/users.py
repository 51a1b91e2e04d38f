"""`capsight user`: accounts, for whoever has the home's files."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from capsight.cli.console import HomeOption, JsonFlag, ProjectName, open_home, out, print_json
from capsight.core.errors import InputError
from capsight.core.words import Role

if TYPE_CHECKING:
    from capsight.services.accounts.views import PersonView
    from capsight.services.views import View

Name = Annotated[str, typer.Argument(metavar="NAME", help="The account's name.")]
RoleOption = Annotated[Role, typer.Option(case_sensitive=False, help="The role in the project.")]
ForceFlag = Annotated[
    bool, typer.Option("--force", help="Even the last owner. Administrators stay owners.")
]

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Manage accounts, roles, links and tokens."
)


@app.command()
def add(
    name: Name,
    admin: Annotated[bool, typer.Option("--admin", help="Make it an administrator.")] = False,
    project: Annotated[str | None, typer.Option(help="Make it a member of this project.")] = None,
    role: RoleOption = Role.ANNOTATOR,
    no_password: Annotated[
        bool, typer.Option("--no-password", help="For a script, or to send a reset link.")
    ] = False,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Make an account. Its password is asked for, or read from standard input."""
    from capsight.services.accounts.people import add_person

    opened = open_home(home)
    typed = None if no_password else _new_password()
    person = add_person(opened, name, typed, admin=admin, project_name=project, role=role)
    report(person, as_json, f'Added "{person.name}": {_standing(person)}.')


@app.command("list")
def list_(as_json: JsonFlag = False, home: HomeOption = None) -> None:
    """List the accounts and their roles."""
    from capsight.services.accounts.people import list_people

    people = list_people(open_home(home))
    lines = [f"{person.name}: {_standing(person)}" for person in people]
    none = "No accounts yet. Make one with: capsight user add NAME --admin"
    report_all("people", people, as_json, "\n".join(lines) or none)


@app.command("role")
def role_(
    name: Name,
    project: ProjectName,
    role: Annotated[Role, typer.Argument(case_sensitive=False)],
    force: ForceFlag = False,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Give an account a role in a project."""
    from capsight.services.accounts.membership import set_role

    members = set_role(open_home(home), project, name, role, may_add=True, may_orphan=force)
    report_all("members", members, as_json, f'"{name}" now has the role {role} in "{project}".')


@app.command()
def remove(
    name: Name,
    project: ProjectName,
    force: ForceFlag = False,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Take an account out of a project. Its decisions stay."""
    from capsight.services.accounts.membership import set_role

    members = set_role(open_home(home), project, name, None, may_orphan=force)
    report_all("members", members, as_json, f'Removed "{name}" from "{project}".')


@app.command()
def disable(name: Name, as_json: JsonFlag = False, home: HomeOption = None) -> None:
    """Sign an account out everywhere, and keep it out. Its decisions stay."""
    _change(home, name, as_json, disabled=True)


@app.command()
def enable(name: Name, as_json: JsonFlag = False, home: HomeOption = None) -> None:
    """Let a disabled account sign in again, with its old roles."""
    _change(home, name, as_json, disabled=False)


@app.command()
def admin(
    name: Name,
    revoke: Annotated[bool, typer.Option("--revoke", help="Take the right away.")] = False,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Make an account an administrator."""
    _change(home, name, as_json, admin=not revoke)


@app.command()
def password(name: Name, as_json: JsonFlag = False, home: HomeOption = None) -> None:
    """Set a password, which is asked for or read from standard input."""
    from capsight.services.accounts.signing_in import set_password

    person = set_password(open_home(home), name, _new_password())
    report(person, as_json, f'"{person.name}" has a new password, and is signed out everywhere.')


@app.command("sign-out")
def sign_out(name: Name, as_json: JsonFlag = False, home: HomeOption = None) -> None:
    """End every sign-in, link and API token of an account."""
    from capsight.services.accounts.signing_in import sign_out_everywhere

    person = sign_out_everywhere(open_home(home), name)
    report(person, as_json, f'"{person.name}" is signed out everywhere.')


def report(result: "View", as_json: bool, text: str) -> None:
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        out.print(text)


def report_all(key: str, results: Sequence["View"], as_json: bool, text: str) -> None:
    if as_json:
        print_json({key: [result.model_dump(mode="json") for result in results]})
    else:
        out.print(text)


def _change(home: HomeOption, name: str, as_json: bool, **change: bool) -> None:
    from capsight.services.accounts.people import change_person

    person = change_person(open_home(home), name, **change)
    report(person, as_json, f"{person.name}: {_standing(person)}")


def _standing(person: "PersonView") -> str:
    roles = [f"{role} in {project}" for project, role in person.roles.items()]
    facts = ["administrator"] if person.admin else roles or ["in no project"]
    facts += ["no password"] * (not person.has_password) + ["disabled"] * person.disabled
    return ", ".join(facts)


def _new_password() -> str:
    """Never an argument, which other users can list and the shell remembers."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    if typed := sys.stdin.readline().rstrip("\r\n"):
        return typed
    raise InputError("No password came on standard input. Pipe one in, or use a terminal.")
