import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["LANGUAGE"] = "en"


@pytest.fixture(autouse=True)
def in_english_with_a_home_of_its_own(tmp_path_factory, monkeypatch):
    from model.i18n import set_language

    monkeypatch.setenv("DESCENT_LAB_HOME", str(tmp_path_factory.mktemp("home")))
    set_language("en")


@pytest.fixture
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is not here")
    return folder
