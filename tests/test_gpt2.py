"""Fetching the model, from a small server of our own, and the exercises that go with it."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import numpy as np
import pytest

from helpers import gpt2
from helpers.exercises.real_language_model import conversation, count_weights, likeness
from tests.chapter_run import ROOT

NAME, CONTENT = "model.safetensors", np.random.default_rng(0).bytes(300_000)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        hub.starts.append(start)
        body = hub.content[start:] if hub.status == 206 else hub.content
        self.send_response(hub.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: hub.cut_after])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.content, server.status, server.cut_after, server.starts = CONTENT, 206, None, []
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    monkeypatch.setattr(gpt2, "hf_hub_url", lambda *_, **__: address)
    monkeypatch.setattr(gpt2, "FILES", {NAME: (len(CONTENT), hashlib.sha256(CONTENT).hexdigest())})
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", tmp_path)
    yield server
    server.shutdown()
    server.server_close()


def fetched():
    return (gpt2.fetch() / NAME).read_bytes()


def failure(*folder):
    with pytest.raises(gpt2.NoModel) as caught:
        gpt2.fetch(*folder)
    (shown,) = caught.value._render_traceback_()
    return shown


def test_it_downloads_once_with_a_bar_even_for_two_kernels(hub, monkeypatch):
    lines = []
    monkeypatch.setattr(gpt2, "progress", contextmanager(lambda **_: iter([lines.append])))
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: fetched(), range(2))) == [CONTENT, CONTENT]
    assert fetched() == CONTENT and hub.starts == [0]
    assert "█" * 30 in lines[-1] and "MB" in lines[-1]


def test_a_download_that_is_cut_goes_on_where_it_stopped(hub):
    hub.cut_after = 100_000
    assert "goes on where it stopped" in failure()
    hub.status = 503
    assert "answered 503" in failure()
    hub.status, hub.cut_after = 206, None
    assert fetched() == CONTENT and hub.starts == [0, 100_000, 100_000]


def test_a_server_that_cannot_resume_sends_it_all_again(hub):
    hub.cut_after = 100_000
    failure()
    hub.status, hub.cut_after = 200, None
    assert fetched() == CONTENT


def test_a_wrong_file_is_not_kept(hub):
    hub.content = CONTENT[::-1]
    assert f"was not {NAME}" in failure()
    hub.content = CONTENT
    assert fetched() == CONTENT and hub.starts == [0, 0]


def test_offline_it_asks_nobody_and_offers_a_folder(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert 'gpt2.fetch("my/folder")' in failure() and not hub.starts


def test_a_named_folder_is_only_read(hub, tmp_path):
    assert f"no complete {NAME}" in failure(tmp_path / "mistyped")
    (tmp_path / NAME).write_bytes(CONTENT[:1000])
    assert f"no complete {NAME}" in failure(tmp_path)
    (tmp_path / NAME).write_bytes(CONTENT)
    assert gpt2.fetch(str(tmp_path)) == tmp_path
    assert not hub.starts and [path.name for path in tmp_path.iterdir()] == [NAME]


@pytest.mark.parametrize("name", ["softmax", "attention"])
def test_chapter_12_repeats_a_function_of_chapter_11_word_for_word(name):
    def definitions(chapter):
        (path,) = (ROOT / "notebooks").glob(f"{chapter}_*.ipynb")
        parts = [
            part for cell in nbformat.read(path, 4).cells for part in cell.source.split("\n\n\n")
        ]
        return [part for part in parts if part.startswith(f"def {name}(")]

    assert len(definitions(11)) == 1 and definitions(11) == definitions(12)


@pytest.mark.parametrize("exercise", [likeness, count_weights, conversation])
def test_an_exercise_needs_no_model(exercise):
    assert exercise.check(exercise.solve()).status == "Right"
    assert exercise.check(lambda *_: ...).status == "Not tried yet"


@pytest.mark.parametrize(
    ("exercise", "answer", "advice"),
    [
        (likeness, lambda a, b: a @ b, "both lengths"),
        (likeness, lambda a, b: a @ b / np.sqrt(a @ a) * np.sqrt(b @ b), "brackets"),
        (likeness, lambda a, b: a @ b / len(a) / len(b), "not len(a)"),
        (count_weights, lambda tokens, width, blocks: 12 * width**2 * blocks, "embedding"),
        (conversation, lambda turns: turns, "one text"),
        (conversation, lambda turns: "\n".join(turns), "User: Hi"),
        (conversation, lambda turns: conversation.solve()(turns)[:-10], "End with"),
        (conversation, lambda turns: conversation.solve()(turns) + " ", "nothing after"),
    ],
)
def test_a_wrong_answer_gets_advice(exercise, answer, advice):
    verdict = exercise.check(answer)
    assert verdict.status == "Not yet" and advice in verdict.text
