"""An XML file as tags that know their place in it.

preCICE's tags have undeclared prefixes, which namespace-aware parsers refuse, and `convert` must
keep every byte that it has no reason to change. Expat allows both.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from ..errors import InputError

MOST_BYTES = 4_000_000
_MOST_DEPTH = 20
_ANY_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")


@dataclass(eq=False)
class Tag:
    """Spans the bytes `start:end`; the opening tag ends at `opened`."""

    name: str
    attributes: dict[str, str]
    where: str
    start: int
    opened: int
    end: int = 0
    children: list["Tag"] = field(default_factory=list)

    def __getitem__(self, attribute: str) -> str:
        if attribute not in self.attributes:
            raise self.error(f"needs the attribute {attribute}.")
        return self.attributes[attribute]

    def get(self, attribute: str, default: str = "") -> str:
        return self.attributes.get(attribute, default)

    def flag(self, attribute: str, default: bool = False) -> bool:
        """In any of preCICE's spellings."""
        return self.get(attribute, str(default)).strip().lower() in ("1", "yes", "true", "on")

    @property
    def kind(self) -> str:
        """What follows the prefix: "rbf" for <mapping:rbf>."""
        return self.name.partition(":")[2]

    def all(self, name: str) -> list["Tag"]:
        """The children with this name or prefix."""
        return [tag for tag in self.children if name in (tag.name, tag.name.partition(":")[0])]

    def one(self, name: str) -> "Tag":
        found = self.all(name)
        if len(found) != 1:
            raise self.error(f"needs one <{name}>, but has {len(found)}.")
        return found[0]

    def walk(self) -> Iterator["Tag"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.where}: <{self.name}> {problem}")


@dataclass(frozen=True)
class Document:
    path: Path
    text: bytes
    root: Tag


def read_document(path: Path, root: str) -> Document:
    """Refuses a DOCTYPE, so no entity is expanded and nothing is fetched."""
    with path.open("rb") as file:
        text = file.read(MOST_BYTES + 1)
    if len(text) > MOST_BYTES:
        raise InputError(f"{path} is over {MOST_BYTES:,} bytes, too large for a configuration.")
    if b"\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    top = _parse(path, text)
    if top.name != root:
        raise top.error(f"opens the file, but this command needs a <{root}> file.")
    return Document(path, text, top)


def _parse(path: Path, text: bytes) -> Tag:
    parser = expat.ParserCreate()
    open_tags = [Tag("", {}, "", 0, 0)]

    def where() -> str:
        return f"{path}, line {parser.CurrentLineNumber}"

    def tag_end() -> int:
        match = _ANY_TAG.match(text, parser.CurrentByteIndex)
        assert match
        return match.end()

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = Tag(name, attributes, where(), parser.CurrentByteIndex, tag_end())
        if len(open_tags) > _MOST_DEPTH:
            raise tag.error(f"is nested over {_MOST_DEPTH} deep.")
        open_tags[-1].children.append(tag)
        open_tags.append(tag)

    def end(_: str) -> None:
        tag = open_tags.pop()
        tag.end = tag.opened if text.endswith(b"/>", 0, tag.opened) else tag_end()

    def doctype(*_: object) -> None:
        raise InputError(f"{where()}: a DOCTYPE and its entities are not read. Remove it.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(text, True)
    except InputError:
        raise
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
        raise InputError(f"{path}, line {error.lineno}: not valid XML: {problem}.") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{path}, line 1: {error}. Save it as UTF-8.") from error
    return open_tags[0].children[0]
