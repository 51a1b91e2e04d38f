"""Messages for people who have no business knowing how the server's disks are laid out."""

import re

# A folder's name may hold spaces, but it does not run on past a clause's end or into the next path.
_FOLDERS = re.compile(
    r"""(?<![^\s'"`(\[=])(?:[A-Za-z]:)?[/\\](?! )(?:(?:[^\s/\\]|(?<![.,:;]) (?![/\\]))*[/\\])+"""
)


def without_folders(message: str) -> str:
    """Every absolute path is cut down to its last part."""
    return _FOLDERS.sub("…/", message)
