"""Find the clips in a copy of the corpus, as folders or zips, and pair each with its alignment."""

import os
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

MAX_FILE_BYTES = 50_000_000  # A clip is about 0.4 MB.

Report = Callable[[str], None]


@dataclass(frozen=True)
class Source:
    """A file on disk, or a member of a zip. Nothing is ever unpacked to disk."""

    file: Path
    member: str | None = None

    @property
    def path(self) -> Path:
        """Where it would lie if its zip were unpacked into a folder of the same name."""
        return self.file if self.member is None else Path(f"{self.file}/{self.member}")

    def read(self) -> bytes:
        try:
            if self.member is None:
                with self.file.open("rb") as file:
                    content = file.read(MAX_FILE_BYTES + 1)
            else:
                with _archive(self.file, self.file.stat().st_mtime_ns).open(self.member) as member:
                    content = member.read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(f"{self.path.name} cannot be read ({error})") from error
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"{self.path.name} is larger than {MAX_FILE_BYTES / 1e6:g} MB")
        return content


@lru_cache(maxsize=4)
def _archive(file: Path, modified: int) -> zipfile.ZipFile:
    """Kept open until it is modified: listing alignments.zip takes longer than decoding a clip."""
    return zipfile.ZipFile(file)


@dataclass(frozen=True)
class Clip:
    speaker: str
    name: str
    video: Source
    alignment: Source | None


def find_clips(corpus: Path, report: Report) -> list[Clip]:
    """Every clip, by speaker and name. One that is found both zipped and unpacked counts once."""
    if not corpus.exists():
        raise FileNotFoundError(f"There is no corpus at {corpus}.")
    corpus = Path(os.path.normpath(corpus.absolute()))
    videos: dict[str, dict[str, Source]] = defaultdict(dict)
    folders: dict[Path, dict[str, Source]] = defaultdict(dict)
    for source in _sources(corpus, report):
        name, suffix = source.path.stem.lower(), source.path.suffix.lower()
        if suffix == ".mpg":
            videos[_speaker(source.path.parent, corpus)].setdefault(name, source)
        elif suffix == ".align":
            folders[source.path.parent][name] = source
    if not videos:
        raise ValueError(f"{corpus} holds no .mpg clips, in folders or in zips such as s1.zip.")
    if not folders:
        raise ValueError(f"{corpus} holds no .align files. Put alignments.zip beside the clips.")

    clips = []
    for speaker in sorted(videos, key=lambda name: (len(name), name)):
        folder = _alignment_folder(speaker, videos, folders, corpus)
        if folder and _speaker(folder, corpus) != speaker:
            report(f"The alignments of {speaker} are in {folder}, going by their clip names.")
        alignments = folders[folder] if folder else {}
        clips += [
            Clip(speaker, name, video, alignments.get(name))
            for name, video in sorted(videos[speaker].items())
        ]
    return clips


def _sources(corpus: Path, report: Report) -> Iterator[Source]:
    for file in _files(corpus, report):
        if file.suffix.lower() != ".zip":
            yield Source(file)
            continue
        try:
            with zipfile.ZipFile(file) as archive:
                members = archive.namelist()
        except (OSError, zipfile.BadZipFile) as error:
            report(f"Skipped {file}: it is damaged or not fully downloaded ({error}).")
            continue
        yield from (Source(file, member) for member in members if not _is_litter(Path(member).name))


def _files(corpus: Path, report: Report) -> Iterator[Path]:
    if corpus.is_file():
        yield corpus
        return
    visited = set()
    for folder, subfolders, names in os.walk(
        corpus, onerror=lambda error: report(f"Skipped a folder: {error}."), followlinks=True
    ):
        if (real := Path(folder).resolve()) in visited:  # Links can form a loop.
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not _is_litter(name))
        yield from (Path(folder, name) for name in sorted(names) if not _is_litter(name))


def _is_litter(name: str) -> bool:
    """Hidden files, among them the `._NAME.mpg` that macOS adds to its zips."""
    return name.startswith(".")


def _speaker(folder: Path, corpus: Path) -> str:
    """The innermost folder or zip named like `s7`; failing that, the folder's own name."""
    for part in reversed(folder.relative_to(corpus.parent).parts):
        if match := re.match(r"s0*(\d+)(?![a-z\d])", part.lower()):
            return f"s{match[1]}"
    return folder.name


def _alignment_folder(
    speaker: str,
    videos: dict[str, dict[str, Source]],
    folders: dict[Path, dict[str, Source]],
    corpus: Path,
) -> Path | None:
    """The folder with most of this speaker's clip names, since many folders are misnumbered."""

    def shared(who: str, folder: Path) -> int:
        return len(videos[who].keys() & folders[folder].keys())

    best = max(folders, key=lambda f: (shared(speaker, f), _speaker(f, corpus) == speaker))
    # Two speakers may say the same sentence, at other times, so a few common names prove nothing.
    is_majority = 2 * shared(speaker, best) > min(len(videos[speaker]), len(folders[best]))
    is_unclaimed = all(shared(other, best) <= shared(speaker, best) for other in videos)
    return best if is_majority and is_unclaimed else None
