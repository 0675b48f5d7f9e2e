import pytest

from pages.published import SiteReader, StaticHost


@pytest.fixture
def host(site):
    with StaticHost(site) as running:
        yield running


@pytest.fixture
def visitor(chromium, host):
    """Makes readers of the site, each with an empty cache, and closes them."""
    readers = []

    def make(**context):
        readers.append(SiteReader(chromium, host.address, **context))
        return readers[-1]

    yield make
    for reader in readers:
        reader.context.close()
