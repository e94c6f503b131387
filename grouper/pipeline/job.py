"""An input on its way through the steps: its files, their names, and the record of how each was made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from grouper import __version__
from grouper.errors import GrouperError, explain
from grouper.evaluation.totals import Scores
from grouper.io import stage_files
from grouper.io.claims import claim_name, stage_name
from grouper.io.files import digest
from grouper.io.origins import Origin, find_origin, is_origin_record, record_origin
from grouper.io.privacy import Viewpoint
from grouper.io.publishing import Writer, publish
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
    viewpoint
        Says how a path may be spelled in a result.
    notes, warnings
        What has been logged during the job, and what its stage file records of that and of earlier jobs.
    version
        That of the grouper which wrote the stage file.
    name
        The start of every output's name. Each stage adds a word to it.
    origin, content
        The user's file that all this comes from, and its image or matrix once that has been read.
    place
        Where that image lies in its stack, as in "t=2 z=5".
    repulsion, repulsion_content
        The path and content of a second matrix.
    model
        The name and digest of the network's weights, if the image was read through the network.
    options
        Those of each stage so far. One that names a file is an `Origin`.
    digests
        Of every file that was read or written, with None for one that was missed.
    tables
        The exports among the `products` that a batch joins into one.
    stage_file, products, scores, card
        What the steps have made: the last stage file, pictures and exports, scores, and a part of a report.
    """

    folder: Path
    path: Path
    viewpoint: Viewpoint
    notes: Sequence[str] = ()
    result: Any = None
    warnings: list[str] = field(default_factory=list)
    version: str = __version__
    name: str = ""
    origin: Origin | None = None
    content: Any = None
    place: str = ""
    repulsion: Path | None = None
    repulsion_content: Any = None
    model: dict[str, str] | None = None
    options: dict[str, Options] = field(default_factory=dict)
    digests: dict[Path, str | None] = field(default_factory=dict)
    stage_file: Path | None = None
    products: list[Path] = field(default_factory=list)
    tables: list[Path] = field(default_factory=list)
    scores: Scores | None = None
    card: dict[str, Any] | None = None
    _stamps: dict[Path, tuple[int, int]] = field(default_factory=dict)

    @property
    def has_result(self) -> bool:
        """Whether a stage has run or been loaded. Until then, `path` is a user's file."""
        return self.result is not None

    @property
    def source(self) -> Path | None:
        """The user's file that all this comes from."""
        return self.origin.path if self.origin else None

    @property
    def page(self) -> int | None:
        """The page of that file, if it has several or one was asked for."""
        return self.options.get("extract", {}).get("page")

    def digest(self, path: Path) -> str:
        """Note a file's digest, which is worked out only once for as long as the file stays as it is."""
        stamp = _stamp(path)
        if self._stamps.get(path) != stamp:
            self._stamps[path] = stamp
            self.digests[path] = digest(path)
        return str(self.digests[path])

    def read[T](self, path: Path, reader: Callable[[Path], T]) -> T:
        """Read a file and note its digest. That comes second, so that a file past a limit is refused at once."""
        before = _stamp(path)
        try:
            content = reader(path)
        except GrouperError as error:
            if path == self.path:
                raise
            raise GrouperError(f"{shown(path)}: {explain(error)}") from None
        self.digest(path)
        if _stamp(path) != before:
            raise GrouperError(f"{shown(path)} changed while it was read")
        return content

    def begin[T](self, reader: Callable[[Path], T]) -> T:
        """Read the job's file as the source of all that follows."""
        content = self.read(self.path, reader)
        self.origin = self._origin(self.path)
        self.name = claim_name(self.folder, self.path.stem, self.path)
        return content

    def resume(self, step: str) -> None:
        """Load the job's stage file for `step`, unless a file that it was made from has changed."""
        self.result, meta = self.read(self.path, stage_files.load_with_meta)
        if reason := mismatch(step, self.result.stage):
            raise GrouperError(reason)
        for name, options in meta["options"].items():
            files = {option: self._found(value) for option, value in options.items() if is_origin_record(value)}
            self.options[name] = options | files
        self.model = meta.get("model")
        self.place = meta.get("place", "")
        if meta["source"]:
            self.origin = self._found(meta["source"])
            self._check(self.origin)
        if repulsion := self.options.get("group", {}).get("repulsion"):
            self.repulsion = repulsion.path
            self._check(repulsion)
        self.warnings = meta.get("warnings", [])
        self.version = meta["version"]
        self.name = stage_name(self.folder, self.path, self.result.stage)

    def advance(self, result: Result, step: str, options: Options, words: Sequence[str]) -> None:
        """Save a stage's result under a name that its `words` extend. The next step starts from it."""
        if word := "-".join(filter(None, words)):
            self.name += f".{word}"
        files = {option: self._origin(value) for option, value in options.items() if isinstance(value, Path)}
        self.options[step] = options | files
        self.warnings = list(dict.fromkeys([*self.warnings, *map(self.viewpoint.scrub, self.notes)]))
        self.version = __version__
        save = partial(stage_files.save, result, meta=self._meta())
        self.result = result
        self.path = self.stage_file = publish(self.path_for(result.stage, "npz"), save)
        self.digest(self.path)

    def path_for(self, *words: str | None) -> Path:
        """An output's path: the job's name, and those of the words that are not empty."""
        return self.folder / ".".join(filter(None, (self.name, *words)))

    def publish(self, wanted: Path, write: Writer) -> None:
        """Have a picture or an export written, under the name `wanted` unless a user's file has it."""
        path = publish(wanted, write)
        self.products.append(path)
        self.digest(path)

    def _origin(self, path: Path) -> Origin:
        """A file as it was when it was first read."""
        return Origin(path, self.digests.get(path) or self.digest(path), self.viewpoint.public(path))

    def _found(self, record: dict[str, str]) -> Origin:
        origin = find_origin(record, self.path)
        return origin._replace(name=origin.name or self.viewpoint.public(origin.path))

    def _check(self, origin: Origin) -> None:
        """Refuse to go on if a file that later steps draw on has changed."""
        if not origin.path.is_file():
            self.digests[origin.path] = None
        elif self.digest(origin.path) != origin.sha256:
            first = "extract" if "extract" in self.options else "group"
            raise GrouperError(f"{shown(origin.path)} has changed since this was made; run `grouper {first}` again")

    def _meta(self) -> dict[str, Any]:
        """How the next stage file was made."""

        def recorded(value: Any) -> Any:
            return record_origin(value, self.folder) if isinstance(value, Origin) else value

        options = {}
        for step, chosen in self.options.items():
            options[step] = {option: recorded(value) for option, value in chosen.items()}
        return {
            "source": recorded(self.origin),
            "place": self.place,
            "model": self.model,
            "options": options,
            "warnings": self.warnings,
            "parent": self.digests[self.path],
        }


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
