import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


def shared_folder(name):
    folder = Path(__file__).parents[2] / "shared" / name
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"../shared/{name} is missing")
    return folder


@pytest.fixture(scope="session")
def samples():
    """Real files that others wrote. They are kept beside the checkout, not in it."""
    return shared_folder("samples")


@pytest.fixture(scope="session")
def faults():
    """Small files that readers have got wrong, kept beside the samples."""
    return shared_folder("faults")
