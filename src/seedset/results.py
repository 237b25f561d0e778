"""What the verbs return: rows with evidence, which show as a table."""

import html
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Protocol, TypeVar


@dataclass(frozen=True, slots=True)
class Evidence:
    """A span of a document: `text == document[start:end]`, in code points."""

    doc: str
    start: int
    end: int
    text: str
    page: int | None = None  # in a document that has pages

    @property
    def place(self) -> str:
        return self.doc if self.page is None else f"{self.doc}, p. {self.page}"


class Row(Protocol):
    """A frozen dataclass. Its fields are those of a `--json` line."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def cells(self) -> dict[str, str]:
        """What a table shows of it, by column heading."""


R = TypeVar("R", bound=Row)


class Results(list[R]):
    """A list of rows that shows as a table in a notebook."""

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows as `--json` prints them; `pandas.DataFrame` takes this."""
        return [asdict(row, dict_factory=_without_absent_page) for row in self]

    def _repr_html_(self) -> str:
        if not self:
            return "<p>No results.</p>"
        body = "".join(_html_row("td", row.cells().values()) for row in self)
        return f'<table class="tex2jax_ignore mathjax_ignore">{_html_row("th", self[0].cells())}{body}</table>'


def _without_absent_page(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if name != "page" or value is not None}


def _html_row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{html.escape(cell)}</{tag}>' for cell in cells) + "</tr>"


def one_line(text: str) -> str:
    return " ".join(text.split())
