import pytest
from memory_kit import Home


@pytest.fixture
def memory(tmp_path):
    return Home(tmp_path)
