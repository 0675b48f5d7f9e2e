"""`mdreg-lab grid CORPUS --out FILE.npz`: make the feature file, then print Table 1."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from mdreg_widgets.files.grid.corpus import find_clips
from mdreg_widgets.files.grid.features import save
from mdreg_widgets.files.grid.table import table


def run(corpus: Path, out: Path) -> None:
    """Raise ValueError, OSError or ImportError with a sentence for the user."""
    try:
        from mdreg_widgets.files.grid.extraction import extract
    except ModuleNotFoundError as error:
        raise ImportError(
            f"Reading GRID clips needs the 'grid' extra ({error.name} is missing). "
            'In the folder of mdreg-lab, run: pip install ".[grid]"'
        ) from error
    _check_writable(out)
    clips = find_clips(corpus, report=partial(print, file=sys.stderr))
    features = extract(clips)
    kept = len(features.digit)
    if not kept:
        raise ValueError(f"No clip in {corpus} could be used, so nothing was written.")
    save(features, out)
    print(f"Wrote {out} with {kept:,} of {len(clips):,} clips.", flush=True)
    print(f"\n{table(features)}")


def _check_writable(out: Path) -> None:
    """Fail now, and not after half an hour of decoding."""
    if out.suffix.lower() != ".npz" or out.is_dir():
        raise ValueError(f"--out must name a file that ends in .npz, not {out}.")
    try:
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise OSError(f"Cannot write in the folder {out.parent}: {error.strerror}.") from error
