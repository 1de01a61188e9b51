"""The manual's pages, as their code blocks, links and anchors."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@dataclass(frozen=True)
class Block:
    """Fenced code. Its fence has a language, then marks such as `title="hall.toml"`."""

    line: int
    language: str
    marks: dict[str, str]
    text: str


@dataclass(frozen=True)
class Page:
    """What there is to check in a page."""

    blocks: list[Block]
    links: list[str]
    anchors: set[str]


@cache
def read(path: Path) -> Page:
    """Parse a page as GitHub does."""
    page = Page([], [], set())
    tokens = MarkdownIt().enable("table").parse(path.read_text())
    for at, token in enumerate(tokens):
        if token.type == "fence" and token.map:
            language, *words = shlex.split(token.info) or ["text"]
            marks = dict(word.partition("=")[::2] for word in words)
            page.blocks.append(Block(token.map[0] + 1, language, marks, token.content))
        elif token.type == "heading_open":
            words_only = re.sub(r"[^\w\- ]", "", tokens[at + 1].content.lower())
            page.anchors.add(words_only.replace(" ", "-"))
        for child in token.children or ():
            if target := child.attrs.get("href") or child.attrs.get("src"):
                page.links.append(unquote(str(target)))
    return page
