from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of real articles and gold data beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder
