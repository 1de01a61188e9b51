"""Pictures, plots and videos in memory."""

import base64
from dataclasses import dataclass
from pathlib import Path

from ._arguments import FileName
from .errors import InputError, OutputError


@dataclass(frozen=True, repr=False)
class Media:
    """A picture, a plot or a video, which Jupyter shows inline."""

    data: bytes
    """The content of its file."""
    format: str
    """``png``, ``svg``, ``gif`` or ``mp4``."""

    def save(self, file: FileName) -> None:
        """Write it to a file whose extension is its format."""
        path = Path(file)
        if path.suffix.lower() != f".{self.format}":
            raise InputError(f"the name {path} must end with .{self.format}", "file")
        try:
            path.write_bytes(self.data)
        except OSError as error:
            raise OutputError(f"cannot write {path}: {error.strerror}") from error

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_html_(self) -> str | None:
        tag = {
            "gif": '<img src="data:image/gif;base64,{}" alt="A run of Volery">',
            "mp4": '<video src="data:video/mp4;base64,{}" style="max-width: 100%" '
            "controls autoplay loop muted></video>",
        }.get(self.format)
        return tag and tag.format(base64.b64encode(self.data).decode())

    def __repr__(self) -> str:
        return f"<Media: {self.format.upper()} of {len(self.data):,} bytes>"
