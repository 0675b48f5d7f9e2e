from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared" / "data" / "grid"


@pytest.fixture(scope="session")
def real_clips():
    """A few clips of the GRID corpus, which is kept outside the repository."""
    if not SHARED.is_dir():
        pytest.skip("the GRID sample clips are not in ../shared/data/grid")
    return SHARED
