"""Who gets in."""

import stat

import pytest

from support.daemon import write_files
from support.web import free_port

PLACES = ["/", "/symbol", "/static/app.js", "/api/status", "/ui/live", "/mcp", "/nothing"]


@pytest.mark.parametrize("path", PLACES)
def test_without_the_token_the_answer_is_to_run_cg_ui(web, path):
    wrong = [{}, {"Authorization": "Bearer wröng"}, {"Authorization": "Bearer "}, {"Cookie": f"codegraphd-{web.port}="}]
    for headers in wrong:
        answer = web.send(path, headers)
        assert (answer.status, "`cg ui`" in answer.text) == (401, True)


def test_only_the_user_can_read_the_token(web):
    assert stat.S_IMODE((web.home / "http.token").stat().st_mode) == 0o600


def test_a_link_gives_one_browser_a_cookie(web):
    link = web.cg("ui", "--print", cwd=web.shop).stdout.strip()
    entered = web.send(link, {})
    assert (entered.status, entered.headers["Location"]) == (303, "/workspace?project=shop")
    cookie, *attributes = entered.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=strict"} <= set(attributes)
    assert web.bearer["Authorization"].split()[1] not in link + cookie
    assert [web.send(path, {"Cookie": cookie}).status for path in ("/", "/api/status", "/mcp")] == [200, 200, 401]
    for stale in (link, "/enter", "/enter?key=guess"):
        refused = web.send(stale, {})
        assert (refused.status, refused.headers["Set-Cookie"]) == (401, None)


@pytest.mark.parametrize("path", ["/", "/api/status", "/mcp"])
def test_other_hosts_and_origins_are_refused_even_with_the_token(web, path):
    other = free_port()
    for host in ("evil.example", f"evil.example:{web.port}", f"localhost:{other}", "127.0.0.1"):
        assert web.send(path, web.bearer | {"Host": host}).status == 421
    for origin in ("http://evil.example", f"http://127.0.0.1:{other}", f"http://localhost:{other}", "null"):
        assert web.send(path, web.bearer | {"Origin": origin}).status == 403
    assert web.send(path, web.bearer | {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"}).status == 403


def test_its_own_names_and_a_visit_from_elsewhere_are_let_in(web):
    local = f"localhost:{web.port}"
    assert web.send("/api/status", web.bearer | {"Host": local, "Origin": f"http://{local}"}).status == 200
    visit = web.bearer | {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}
    assert [web.send(path, visit).status for path in ("/", "/api/status")] == [200, 403]


def test_every_response_has_a_strict_policy(web):
    for answer in (web.get("/"), web.get("/api/status"), web.get("/nothing"), web.send("/", {})):
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert answer.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("path", ["/api/query?project=shop", "/mcp?project=shop"])
def test_a_large_body_is_refused_whether_or_not_its_length_is_declared(web, path):
    assert web.send(path, web.bearer | {"Content-Length": str(2 << 20)}, "POST").status == 413
    assert web.send(path, web.bearer, "POST", iter([b" " * (1 << 20), b" "])).status == 413


def test_nothing_can_be_read_but_the_indexed_files_of_workspaces(web):
    outside = write_files(web.scratch / "outside", {"hidden.py": "def hidden(a, b, c, d, e, f, g, h): ...\n"})
    (web.shop / "door").symlink_to(outside)
    assert web.get("/api/files", project=outside).status == 404
    assert web.get("/mcp", project=outside).status == 404
    refusals = [
        web.post("/api/files?project=shop", {"project": str(outside)}),
        web.post("/api/smells?project=shop", {"project": str(outside)}),
        *(web.get("/api/smells", project="shop", paths=path) for path in (outside, "../outside", "door")),
    ]
    for answer in refusals:
        assert (answer.status, "not in a registered workspace" in answer.text) == (422, True)
    for name in ("secret.txt", "../outside/hidden.py", outside / "hidden.py", "door/hidden.py"):
        assert web.get("/ui/source", project="shop", symbol=name).status == 422
        assert web.get("/api/node", project="shop", symbol=name, source=True).json["definitions"] == []
    assert [web.get(f"/static/{up}/guard.py").status for up in ("..", "%2e%2e")] == [404, 404]
    (web.shop / "door").unlink()
