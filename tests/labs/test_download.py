"""Every download here is from a server that the test itself starts, on the loopback address."""

import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from grader.errors import InputError
from grader.labs.datasets import BATCH_BYTES, CIFAR_FILES, cifar10
from grader.labs.download import fetch


@pytest.fixture
def serve(monkeypatch):
    """serve(body) gives its address, which redirects as the real one may, and its MD5."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response({"/old": 302, "/new": 200}.get(self.path, 404))
            body = served["body"] if self.path == "/new" else b""
            self.send_header("Location", "/new")
            self.send_header("Content-Length", str(len(body) + served["missing"] if body else 0))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    def offer(body, missing=0):
        served.update(body=body, missing=missing)
        return f"http://127.0.0.1:{server.server_port}/old", hashlib.md5(body).hexdigest()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield offer
        server.shutdown()


def archive(members):
    """A member that is text is a link to it."""
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz", compresslevel=1) as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(f"cifar-10-batches-bin/{name}")
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return file.getvalue()


def test_the_command_downloads_what_a_lab_can_read(grade, serve, batch, tmp_path):
    url, md5 = serve(archive({name: batch(10) for name in CIFAR_FILES}))
    done = grade("data", "cifar10", "--output", "my data", "--url", url, "--md5", md5.upper())
    assert done.returncode == 0
    assert "grade lab knn --data 'my data'" in done.stdout
    assert cifar10(tmp_path / "my data").train.size == 50


def test_a_complete_folder_is_not_downloaded_again(grade, serve, tmp_path):
    for name in CIFAR_FILES:
        with (tmp_path / name).open("wb") as file:
            file.truncate(BATCH_BYTES)
    done = grade("data", "cifar10", "--output", ".", "--url", serve(b"not an archive")[0])
    assert (done.returncode, "already" in done.stdout) == (0, True)


def test_only_the_expected_files_are_unpacked(serve, batch, tmp_path):
    members = {
        "test_batch.bin": batch(10),
        "readme.html": b"x",
        "../../escaped": b"x",
        "data_batch_1.bin": "readme.html",
    }
    assert fetch(tmp_path / "a" / "b", *serve(archive(members))) == ["test_batch.bin"]
    assert [path.name for path in tmp_path.rglob("[!.]*") if not path.is_dir()] == ["test_batch.bin"]


def test_failures_are_explained_and_leave_nothing(serve, batch, tmp_path):
    def fails(message, url, md5):
        with pytest.raises(InputError, match=message):
            fetch(tmp_path, url, md5)
        assert not list(tmp_path.iterdir())

    good = archive({"test_batch.bin": batch(10)})
    url, md5 = serve(good)
    fails(f"its MD5 is {md5}", url, "0" * 32)
    fails("404", url + "-gone", md5)
    fails("32 hexadecimal digits", url, "abc")
    fails("starts with https://", (tmp_path / "archive").as_uri(), md5)
    fails("broke off", *serve(good, missing=100))
    fails("not a .tar.gz", *serve(b"<html>Please log in</html>"))
    fails("is damaged", *serve(good[: len(good) // 2]))
    fails("holds no batch", *serve(archive({"data_batch_1": b"pickled"})))
