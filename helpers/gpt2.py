"""Fetch the files of GPT-2, which chapter 12 runs."""

import hashlib
from pathlib import Path

from filelock import FileLock
from huggingface_hub import cached_assets_path, get_session, hf_hub_url
from huggingface_hub.utils import httpx

from helpers.progress import progress

MODEL, REVISION = "openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e"
# Each file's size in bytes, and its SHA-256.
FILES = {
    "tokenizer.json": (
        1_355_256,
        "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
    ),
    "model.safetensors": (
        548_105_171,
        "248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707",
    ),
}
_PATIENCE_SECONDS = 30
_BAR_WIDTH = 30


class NoModel(OSError):
    """The files are not there, and could not be fetched."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]


def fetch(folder: str | Path | None = None) -> Path:
    """The folder that holds GPT-2's files.

    Without `folder` they are downloaded once, into Hugging Face's cache. A folder that is named
    is only read, so a slip in its name cannot start a download.
    """
    if folder is not None:
        folder = Path(folder).expanduser()
        if lacking := _lacking(folder):
            raise NoModel(
                f"The folder {folder.resolve()} has no complete {' and no '.join(lacking)}. "
                "On a computer that is online, gpt2.fetch() downloads GPT-2 and gives the folder "
                "to copy it from."
            )
        return folder
    cache = cached_assets_path("neuron-lessons", "gpt2")
    for name in _lacking(cache):
        try:
            with FileLock(cache / "download.lock"):  # Two kernels must not add to one file.
                if name in _lacking(cache):
                    _download(cache / name)
        except (OSError, httpx.HTTPError) as error:
            raise NoModel(
                f"GPT-2 could not be downloaded: {error}\n"
                "Check the connection and the free disk space, and run this cell again: the "
                "download goes on where it stopped.\n"
                'If someone has given you the files, name their folder: gpt2.fetch("my/folder").'
            ) from error
    return cache


def _lacking(folder: Path) -> list[str]:
    sizes = {name: (folder / name).stat().st_size for name in FILES if (folder / name).is_file()}
    return [name for name, (size, _) in FILES.items() if sizes.get(name) != size]


def _download(path: Path) -> None:
    """Unlike `hf_hub_download`, this keeps what has arrived when it fails or is interrupted."""
    size, checksum = FILES[path.name]
    part = path.with_suffix(".part")
    url = hf_hub_url(MODEL, path.name, revision=REVISION)
    with part.open("ab") as file, progress(quiet_seconds=0) as report:
        if file.tell() < size:
            rest = {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
            with get_session().stream("GET", url, headers=rest, timeout=_PATIENCE_SECONDS) as reply:
                if reply.is_error:
                    raise OSError(f"the server answered {reply.status_code}.")
                if reply.status_code != httpx.codes.PARTIAL_CONTENT:  # It sends the whole file.
                    file.seek(0)
                    file.truncate()
                for chunk in reply.iter_bytes():
                    file.write(chunk)
                    bar = "█" * (_BAR_WIDTH * file.tell() // size)
                    amount = f"{file.tell() / 1e6:.0f} of {size / 1e6:.0f} MB"
                    report(f"Downloading {path.name} {bar:░<{_BAR_WIDTH}} {amount}")
    with part.open("rb") as file:
        is_sound = hashlib.file_digest(file, "sha256").hexdigest() == checksum
    if not is_sound:
        part.unlink()
        raise OSError(f"what arrived was not {path.name}, and has been removed.")
    part.replace(path)
