"""Changes to an XML file that leave all other bytes as they are."""

import re
from collections.abc import Iterable, Sequence
from xml.sax.saxutils import quoteattr

from ..document import Document, Tag

Lines = list[str]


def element(name: str, attributes: dict[str, str], children: Iterable[Lines] = ()) -> Lines:
    opening = " ".join([name, *(f"{key}={quoteattr(value)}" for key, value in attributes.items())])
    inside = [f"  {line}" for child in children for line in child]
    return [f"<{opening}>", *inside, f"</{name}>"] if inside else [f"<{opening} />"]


def copy_of(tag: Tag, **changes: str) -> Lines:
    return element(tag.name, tag.attributes | changes, map(copy_of, tag.children))


class Editor:
    def __init__(self, document: Document):
        self._text = document.text
        self._newline = b"\r\n" if b"\r\n" in self._text else b"\n"
        self._edits: list[tuple[int, int, bytes]] = []

    def remove(self, tag: Tag) -> None:
        """With its line, if it has that to itself."""
        start, end = tag.start - len(self._indent(tag)), tag.end
        rest = re.compile(rb"[ \t]*\r?\n").match(self._text, end)
        alone = rest and self._text.endswith(b"\n", 0, start)
        self._edit(*((start, rest.end()) if rest and alone else (tag.start, end)), b"")

    def set(self, tag: Tag, attributes: dict[str, str]) -> None:
        listed = list(_ATTRIBUTE.finditer(self._text, tag.start, tag.opened))
        spans = {match[1].decode(): match.span(2) for match in listed}
        last = listed[-1].end() if listed else tag.start + 1 + len(tag.name)
        for name, value in attributes.items():
            if name not in spans:
                self._edit(last, last, _encoded(f" {name}={quoteattr(value)}"))
            elif tag[name] != value:
                self._edit(*spans[name], _encoded(quoteattr(value)))

    def rename(self, tag: Tag, name: str) -> None:
        """Of a tag that has children."""
        for at in (tag.start + 1, self._text.rindex(b"</", 0, tag.end) + 2):
            self._edit(at, at + len(tag.name), _encoded(name))

    def insert_after(self, tag: Tag, lines: Sequence[str]) -> None:
        """Keeps a comment on the tag's line with the tag."""
        comment = re.compile(rb"[ \t]*<!--[^\n]*?-->").match(self._text, tag.end)
        at, indent = comment.end() if comment else tag.end, self._indent(tag)
        text = [self._newline + (indent + _encoded(line) if line else b"") for line in lines]
        self._edit(at, at, b"".join(text))

    def result(self) -> bytes:
        pieces, done = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [self._text[done:start], text]
            done = max(done, end)
        return b"".join([*pieces, self._text[done:]])

    def _edit(self, start: int, end: int, text: bytes) -> None:
        if (start, end, text) not in self._edits:
            self._edits.append((start, end, text))

    def _indent(self, tag: Tag) -> bytes:
        before = self._text[: tag.start]
        return before[len(before.rstrip(b" \t")) :]


_ATTRIBUTE = re.compile(rb"""([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")


def _encoded(text: str) -> bytes:
    return text.encode("ascii", "xmlcharrefreplace")  # right under any declared encoding
