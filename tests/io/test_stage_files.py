import dataclasses
import json

import numpy as np
import pytest
from scipy import sparse
from skimage import data

from grouper import GrouperError, edgelet_affinity, extract_edgelets, group_edgelets, load, save


@pytest.fixture(scope="module")
def results():
    edgelets = extract_edgelets(data.camera()[:250, 100:400])
    affinity = edgelet_affinity(edgelets)
    return {"edgelets": edgelets, "affinity": affinity, "groups": group_edgelets(affinity)}


def plain(value):
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, tuple):
        return [plain(part) for part in value]
    return value.toarray() if sparse.issparse(value) else value


@pytest.mark.parametrize("kind", ["edgelets", "affinity", "groups"])
def test_a_result_comes_back_whole(tmp_path, results, kind):
    save(results[kind], tmp_path / "file")
    np.testing.assert_equal(plain(load(tmp_path / "file")), plain(results[kind]))
    with np.load(tmp_path / "file", allow_pickle=False) as archive:
        meta = json.loads(str(dict(archive)["meta"]))
    assert (meta["kind"], meta["format"]) == (kind, 1)


def test_scipy_opens_an_affinity(tmp_path, results):
    save(results["affinity"], tmp_path / "a.npz")
    assert (sparse.load_npz(tmp_path / "a.npz") != results["affinity"].matrix).nnz == 0


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("indices", lambda a: a + 10**6, "damaged"),
        ("link_ends", lambda a: a - 10**6, "damaged"),
        ("node", lambda a: a[:-1], "damaged"),
        ("xy", lambda a: a[:-1], "xy has shape"),
        ("meta", lambda a: str(a).replace('"format": 1', '"format": 99'), "newer grouper"),
    ],
)
def test_inconsistent_files_are_refused(tmp_path, results, name, change, cause):
    save(results["affinity"], path := tmp_path / "a.npz")
    with np.load(path) as archive:
        arrays = dict(archive)
    np.savez(path, **arrays | {name: change(arrays[name])})
    with pytest.raises(GrouperError, match=cause):
        load(path)


def test_a_failed_write_keeps_the_old_file(tmp_path, results, monkeypatch):
    save(results["edgelets"], path := tmp_path / "a.npz")
    before = path.read_bytes()

    def full_disk(file, **_):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", full_disk)
    with pytest.raises(OSError, match=r"a\.npz"):
        save(results["groups"], path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]
