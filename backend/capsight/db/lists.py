"""`IN` lists of any length: SQLite takes only 32,766 parameters, and PostgreSQL 65,535."""

from typing import Any

from sqlalchemy import BindParameter, Integer
from sqlalchemy.sql.compiler import SQLCompiler


class InlineIds(SQLCompiler):
    """Writes lists of integers into the statement."""

    def visit_bindparam(self, bindparam: BindParameter[Any], *rest: Any, **options: Any) -> Any:
        if bindparam.expanding and isinstance(bindparam.type, Integer):
            options["literal_execute"] = True
        return super().visit_bindparam(bindparam, *rest, **options)  # type: ignore[no-untyped-call]
