"""Semantic search with a real model, by its name on the hub and from a folder."""

import json

from support.daemon import wait_until, write_files

FILES = {
    "accounts.py": "def verify(user, secret):\n    return hash_password(secret) == user.password_hash\n",
    "pictures.py": "def thumbnail(image, width, height):\n    return image.resize((width, height))\n",
    "post.py": "def deliver(smtp, message, recipient):\n    smtp.sendmail(recipient, message)\n",
}


def best(daemon, root, query):
    def answer():
        reply = json.loads(daemon.cg("query", "--semantic", "--json", query, cwd=root).stdout)
        assert "cannot" not in " ".join(reply["notes"])
        return not reply["notes"] and reply["results"][0]

    found = wait_until(answer, seconds=150)
    return found["name"], found["match"]


def test_a_local_model_finds_code_that_shares_no_word_with_the_query(new_daemon, tmp_path):
    root = write_files(tmp_path.resolve(), FILES)
    by_name = new_daemon({"CG_EMBEDDINGS_PROVIDER": "local", "CG_EMBEDDINGS_MODEL": "Xenova/all-MiniLM-L6-v2"})
    by_name.client(root).init()
    assert best(by_name, root, "make a photo smaller") == ("thumbnail", "meaning")
    assert best(by_name, root, "check login credentials") == ("verify", "meaning")

    [folder] = (by_name.home / "models").iterdir()
    from_folder = new_daemon({"CG_EMBEDDINGS_PROVIDER": "local", "CG_EMBEDDINGS_MODEL": str(folder)})
    from_folder.client(root).init()
    assert best(from_folder, root, "email somebody") == ("deliver", "meaning")


def test_a_folder_without_a_working_model_is_named_as_the_cause(new_daemon, root, tmp_path):
    folder = write_files(tmp_path / "model", {"tokenizer.json": "{"})
    client = new_daemon({"CG_EMBEDDINGS_PROVIDER": "local", "CG_EMBEDDINGS_MODEL": str(folder)}).client(root)
    client.init()
    wait_until(lambda: "needs tokenizer.json and one of" in client.search("invoice", semantic=True).notes[0])
    write_files(folder, {"model.onnx": "no network"})
    wait_until(lambda: "cannot be run" in client.search("invoice", semantic=True).notes[0])
    assert client.search("invoice", semantic=True).results[0].name == "total"
