import shlex
import sys
from pathlib import Path

import pytest


@pytest.fixture
def fake(_stored_core):
    script = Path(__file__).with_name("fake_engine.py")
    return lambda fault="none": shlex.join([sys.executable, str(script), fault])
