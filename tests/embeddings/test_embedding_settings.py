"""A wrong setting turns semantic search off, and says which it is."""

from support.daemon import write_files


def test_each_missing_setting_is_named_in_turn(new_daemon, tmp_path):
    daemon = new_daemon()
    client = daemon.client(write_files(tmp_path, {"a.py": "def retry(): ...\n"}))
    client.init()

    def first_note():
        return client.search(query="retry", semantic=True).notes[0]

    assert "embeddings.provider" in first_note()
    client.config_set(key="embeddings.provider", value="endpoint")
    assert "embeddings.url" in first_note()
    for wrong in ("file:///models", "http://models.example:port"):
        client.config_set(key="embeddings.url", value=wrong)
        assert "embeddings.url" in first_note()
    client.config_set(key="embeddings.url", value="http://models.example")
    assert "embeddings.model" in first_note()
    assert "embeddings.model" in daemon.cg("status").stdout
