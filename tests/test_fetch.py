import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import cogtree
from cogtree import CogtreeError

ARCHIVE = b"PK" + bytes(range(256)) * 40


class Zenodo(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        link = f"http://127.0.0.1:{self.server.server_port}{self.path}/files/a/b-v1.zip/content"
        checksum = f"md5:{hashlib.md5(ARCHIVE).hexdigest()}"
        record = {
            "doi": "10.5281/zenodo.7",
            "metadata": {
                "title": "Words",
                "creators": [{"name": "A project"}],
                "publication_date": "2024-08-01",
            },
            "files": [{"key": "a/b-v1.zip", "checksum": checksum, "links": {"self": link}}],
        }
        body = ARCHIVE if "files" in self.path else json.dumps(record).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:5000] if self.server.cuts_off else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def zenodo(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Zenodo) as server:
        server.requests, server.cuts_off = [], False
        monkeypatch.setenv("COGTREE_ZENODO", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("COGTREE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_downloads_once_and_cites(zenodo, run):
    (download,) = run("fetch", "abvdoceanic", "--json")["downloads"]
    assert Path(download["path"]).read_bytes() == ARCHIVE
    assert (
        download["citation"] == "A project (2024). Words. Zenodo. https://doi.org/10.5281/zenodo.7"
    )
    assert download["citation"] in run("fetch", "https://doi.org/10.5281/zenodo.13149095")
    assert zenodo.requests[0] == "/api/records/13149095"
    assert len(zenodo.requests) == 2


def test_an_interrupted_download_leaves_no_archive(zenodo, tmp_path):
    zenodo.cuts_off = True
    with pytest.raises(CogtreeError, match="run the same command again"):
        cogtree.fetch("glottolog")
    assert [path.suffix for path in (tmp_path / "cache").iterdir()] == [".txt"]
    zenodo.cuts_off = False
    assert cogtree.fetch("glottolog")[0].path.read_bytes() == ARCHIVE


def test_the_whole_catalogue(zenodo):
    assert len({download.path for download in cogtree.fetch("lexibench")}) == 66


def test_a_misspelt_name_gets_a_suggestion(zenodo):
    with pytest.raises(CogtreeError, match="one of: dravlex"):
        cogtree.fetch("dravlx")
