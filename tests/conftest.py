import pytest

from tests.upstream import UPSTREAM_DIR, WHY_SKIPPED


@pytest.fixture(scope="session")
def upstream():
    if UPSTREAM_DIR is None:
        pytest.skip(WHY_SKIPPED)
    return UPSTREAM_DIR
