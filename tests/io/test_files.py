import hashlib
import os

from grouper.io import files


def test_a_remembered_digest_follows_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LARGE", 0)
    monkeypatch.setattr(files, "SETTLED", -1)
    path = tmp_path / "stack.tif"
    for moment, content in enumerate((b"one", b"two")):
        path.write_bytes(content)
        os.utime(path, (moment, moment))
        hits = files._remembered.cache_info().hits
        assert files.digest(path) == files.digest(path) == hashlib.sha256(content).hexdigest()
        assert files._remembered.cache_info().hits == hits + 1
