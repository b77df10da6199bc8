"""Settings that every test shares."""

import cv2
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_folders(tmp_path_factory):
    """Keep builds out of the user's own cache and ledgers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "user-cache"))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / "user-data"))
        yield


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """As in a build's workers. Idle threads spin, on the core that another test is using."""
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        yield
