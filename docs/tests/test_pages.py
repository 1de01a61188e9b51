"""The manual's commands and programs work, and its links lead somewhere."""

from pathlib import Path

import pytest
from pages import PAGES, ROOT, read
from reader import Reader

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@each_page
def test_the_code_works(
    page: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    reader = Reader()
    for block in read(page).blocks:
        print(f"{page.name}:{block.line}")
        reader.follow(block)


@each_page
def test_the_links_resolve(page: Path) -> None:
    def resolves(link: str) -> bool:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in read(target).anchors)

    inner = [link for link in read(page).links if "://" not in link]
    assert [link for link in inner if not resolves(link)] == []


def test_the_readme_lists_every_page() -> None:
    readme, *others = PAGES
    assert set(others) - {ROOT / link for link in read(readme).links} == set()
