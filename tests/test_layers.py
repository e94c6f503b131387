"""A package imports only from the layers above its own."""

import ast
from pathlib import Path

import pytest

import grouper

PACKAGE = Path(grouper.__file__).parent
LAYERS = [
    ["errors", "caches"],
    ["arguments", "jit", "meanwhile"],
    ["model"],
    ["imaging"],
    ["geometry"],
    ["solvers"],
    ["elements"],
    ["affinity"],
    ["grouping"],
    ["io"],
    ["evaluation", "render", "training"],
    ["pipeline"],
    ["cli"],
    ["__init__", "__main__"],
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def imported(source):
    """The top-level parts of grouper that a source imports, anywhere in it. The public face is `__init__`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            modules = [f"{node.module}.{alias.name}" for alias in node.names if alias.name != "__version__"]
        else:
            continue
        for package, *parts in (module.split(".") for module in modules):
            if package == "grouper":
                yield parts[0] if parts and parts[0] in LEVEL else "__init__"


@pytest.mark.parametrize("layer", sorted({path.stem for path in PACKAGE.iterdir()} - {"__pycache__", "py"}))
def test_a_layer_imports_only_from_above(layer):
    assert layer in LEVEL
    for path in [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]:
        for other in imported(path.read_text("utf-8")):
            assert other == layer or LEVEL[other] < LEVEL[layer], f"{path.relative_to(PACKAGE)} imports {other}"


def test_hidden_imports_are_seen():
    source = "lazy from grouper.cli import main\ndef late():\n    import grouper.io.files\n    from grouper import draw"
    assert sorted(imported(source)) == ["__init__", "cli", "io"]
