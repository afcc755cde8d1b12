"""A wrong setting turns semantic search off, and says which it is."""

import pytest

from cgd.embeddings.settings import load_settings


@pytest.mark.parametrize(
    ("given", "wrong"),
    [
        ({"PROVIDER": "on"}, "PROVIDER"),
        ({"PROVIDER": "endpoint", "MODEL": "m"}, "URL"),
        ({"PROVIDER": "endpoint", "MODEL": "m", "URL": "file:///models"}, "URL"),
        ({"PROVIDER": "endpoint", "MODEL": "m", "URL": "http://models.example:port"}, "URL"),
        ({"PROVIDER": "endpoint", "URL": "http://models.example"}, "MODEL"),
        ({"PROVIDER": "local", "MODEL": "caf\udce9"}, "MODEL"),
        ({"PROVIDER": "local", "TIMEOUT": "soon"}, "TIMEOUT"),
    ],
)
def test_a_wrong_setting_is_named(given, wrong):
    settings = load_settings({f"CG_EMBEDDINGS_{name}": value for name, value in given.items()})
    assert settings.provider == "off" and f"set CG_EMBEDDINGS_{wrong} " in settings.problem


def test_a_local_model_has_a_default_and_an_endpoint_has_none():
    settings = load_settings({"CG_EMBEDDINGS_PROVIDER": "local"})
    assert (settings.provider, settings.model, settings.url) == ("local", "Xenova/all-MiniLM-L6-v2", "")
