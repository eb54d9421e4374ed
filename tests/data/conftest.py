import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from imbrun.data import downloads
from imbrun.data.load import expand, load
from imbrun.data.spec import DataSpec


@pytest.fixture
def read():
    """Load a data set as a config would name it. Text or bytes are first saved as its file."""

    def read(content=None, file="data.csv", **spec):
        if content is not None:
            Path(file).write_bytes(content if isinstance(content, bytes) else content.encode())
            spec["path"] = file
        [spec] = expand(DataSpec(**spec))
        return load(spec)

    return read


@pytest.fixture
def table():
    """The CSV text of these columns."""

    def write(separator=",", **columns):
        rows = zip(*columns.values(), strict=True)
        return "\n".join(separator.join(map(str, row)) for row in [columns, *rows])

    return write


@pytest.fixture
def said():
    """All the notes on a data set, or those of one topic, as one text."""
    return lambda data, topic=None: "\n".join(
        str(n) for n in data.notes if topic in (None, n.topic)
    )


@pytest.fixture
def server(monkeypatch):
    """A loopback server in place of UCI. It answers from `pages`; a page of None never answers."""
    released = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = unquote(urlsplit(self.path).path)
            httpd.asked.append(path)
            if (page := httpd.pages.get(path, b"")) is None:
                released.wait(10)
                return
            if faults := httpd.faults.get(path):
                self.send_error(faults.pop())
                return
            self.send_response(200 if page else 404)
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.pages, httpd.asked, httpd.url = {}, [], f"http://127.0.0.1:{httpd.server_port}"
        httpd.faults = {}  # The statuses with which a page fails before it is served.
        monkeypatch.setattr(downloads, "PAUSES", (0, 0))
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(downloads, "UCI", f"{httpd.url}/uci/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("IMBRUN_OFFLINE")
        yield httpd
        released.set()
        httpd.shutdown()
