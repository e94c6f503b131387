"""An input on its way through the steps: its files, their names, and the record of how each was made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grouper.errors import GrouperError, explain
from grouper.evaluation.totals import Scores
from grouper.io import stage_files
from grouper.io.files import digest
from grouper.io.results_folder import claim_name, relative, stage_name
from grouper.model import Result
from grouper.pipeline.names import shown
from grouper.pipeline.options import Options
from grouper.pipeline.steps import mismatch


@dataclass
class Job:
    """An input on its way through the steps.

    Attributes
    ----------
    folder
        Where results go.
    path, result
        The file that the next step starts from, and the result in it.
    name
        The start of every output's name. Each stage adds a word to it.
    source, source_digest, content
        The user's file that all this comes from, and its image or matrix once that has been read.
    repulsion, repulsion_content
        The same for a second matrix.
    options
        Those of each stage so far.
    digests
        Of every file that was read or written, with None for one that was missed.
    stage_file, products, scores, card
        What the steps have made: the last stage file, pictures and exports, scores, and a part of a report.
    """

    folder: Path
    path: Path
    result: Any = None
    name: str = ""
    source: Path | None = None
    source_digest: str = ""
    content: Any = None
    repulsion: Path | None = None
    repulsion_content: Any = None
    options: dict[str, Options] = field(default_factory=dict)
    digests: dict[Path, str | None] = field(default_factory=dict)
    stage_file: Path | None = None
    products: list[Path] = field(default_factory=list)
    scores: Scores | None = None
    card: str = ""
    _stamps: dict[Path, tuple[int, int]] = field(default_factory=dict)

    @property
    def has_result(self) -> bool:
        """Whether a stage has run or been loaded. Until then, `path` is a user's file."""
        return self.result is not None

    def read[T](self, path: Path, reader: Callable[[Path], T]) -> T:
        """Read a file and note its digest. That comes second, so that a file past a limit is refused at once."""
        before = _stamp(path)
        try:
            content = reader(path)
        except GrouperError as error:
            if path == self.path:
                raise
            raise GrouperError(f"{shown(path)}: {explain(error)}") from None
        self._note(path)
        if _stamp(path) != before:
            raise GrouperError(f"{shown(path)} changed while it was read")
        return content

    def begin[T](self, reader: Callable[[Path], T]) -> T:
        """Read the job's file as the source of all that follows."""
        content = self.read(self.path, reader)
        self.source = self.path
        self.source_digest = str(self.digests[self.path])
        self.name = claim_name(self.folder, self.path.stem, self.path)
        return content

    def resume(self, step: str) -> None:
        """Load the job's stage file for `step`, unless a file that it was made from has changed."""
        self.result, meta = self.read(self.path, stage_files.load_with_meta)
        if reason := mismatch(step, self.result.stage):
            raise GrouperError(reason)
        self.options = meta["options"]
        origins = stage_files.origins(self.path, meta)
        for path, sha256 in origins.values():
            if not path.is_file():
                self.digests[path] = None
            elif self._note(path) != sha256:
                first = "extract" if "extract" in self.options else "group"
                raise GrouperError(f"{shown(path)} has changed since this was made; run `grouper {first}` again")
        if "source" in origins:
            self.source, self.source_digest = origins["source"]
        if "repulsion" in origins:
            self.repulsion = origins["repulsion"].path
        self.name = stage_name(self.folder, self.path, self.result.stage)

    def advance(self, result: Result, step: str, options: Options, words: Sequence[str]) -> None:
        """Save a stage's result under a name that its `words` extend. The next step starts from it."""
        if word := "-".join(filter(None, words)):
            self.name += f".{word}"
        self.options = self.options | {step: options}
        source = self.source and {"path": relative(self.source, self.folder), "sha256": self.source_digest}
        meta = {"source": source, "options": self.options, "parent": self.digests[self.path]}
        self.result = result
        self.path = self.stage_file = self.path_for(result.stage, "npz")
        stage_files.save(result, self.path, meta)
        self.digests[self.path] = digest(self.path)

    def path_for(self, *words: str | None) -> Path:
        """An output's path: the job's name, and those of the words that are not empty."""
        return self.folder / ".".join(filter(None, (self.name, *words)))

    def made(self, path: Path) -> None:
        """Note a picture or an export."""
        self.products.append(path)
        self.digests[path] = digest(path)

    def _note(self, path: Path) -> str | None:
        """Note a file's digest, which is worked out only once for as long as the file stays as it is."""
        stamp = _stamp(path)
        if self._stamps.get(path) != stamp:
            self._stamps[path] = stamp
            self.digests[path] = digest(path)
        return self.digests[path]


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
