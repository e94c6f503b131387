"""From a few labelled images to a model that is no worse on them than the built-in one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.imaging.network import Model, load_model
from grouper.imaging.network.architecture import layers_of
from grouper.pipeline.lessons import LESSONS, STEPS
from grouper.pipeline.train.course import Course
lazy from grouper.training.tuning import tuned


@dataclass(frozen=True)
class Training:
    """What `train` gives.

    Attributes
    ----------
    model
        For any function's `model`. Its `save(path)` writes a file for `--model`.
    before, after
        The F of the built-in model and of the trained one, on the labels that were kept aside.
    """

    model: Model
    before: float
    after: float

    @property
    def kept(self) -> bool:
        """Whether `model` is the trained one. If that scored worse, it has the built-in weights."""
        return self.after >= self.before


def require_torch() -> None:
    """Say how to install PyTorch, if it is missing."""
    if find_spec("torch") is None:
        raise GrouperError("training needs PyTorch; in grouper's folder, run: pip install '.[train]'")


@checks_arguments
def train(
    images: Sequence[ArrayLike],
    labels: Sequence[ArrayLike],
    *,
    preset: str = "cells",
    scribbles: bool = False,
    steps: int = STEPS,
    progress: Callable[[range], Iterable[int]] | None = None,
) -> Training:
    """Teach the network a kind of image. It needs the extra `train`, and takes about a minute.

    Parameters
    ----------
    images
        A list of (height, width) or (height, width, channels) arrays.
    labels
        For each image, a (height, width) array in which 0 is ground.
    preset
        "cells", "ridges" or "contours".
    scribbles
        Whether the labels are 0 for unmarked, 1 for ground and 2 for the target.
    steps
        How long to learn.
    progress
        Wraps the range of steps, as `tqdm` does.

    Returns
    -------
    Training

    Examples
    --------
    >>> y, x = np.mgrid[:64, :128]
    >>> discs = np.hypot(x % 32 - 16, y % 32 - 16) < 9
    >>> training = grouper.train([discs], [discs], steps=1)
    >>> len(grouper.find_cells(discs, model=training.model))
    8
    """
    if preset not in LESSONS:
        raise GrouperError(f"only {', '.join(LESSONS)} can be trained, not {preset!r}")
    if steps < 1 or not (progress is None or callable(progress)):
        raise GrouperError("train needs at least one step, and a function as `progress`")
    course = Course(LESSONS[preset], images, labels, scribbles=scribbles)
    require_torch()

    about = {"preset": preset, "images": len(images), "scribbles": scribbles}
    arrays = tuned(course.examples(), preset, steps, (progress or iter)(range(steps)))
    trained = Model("trained", arrays, about | {"steps": steps, "scale": course.scale})
    training = Training(trained, course.f_aside(None), course.f_aside(trained))
    if training.kept:
        return training

    layers = layers_of([preset])
    built_in = {name: array for name, array in load_model().arrays.items() if name.rpartition(".")[0] in layers}
    return Training(Model("built-in", built_in, about | {"steps": 0}), training.before, training.after)
