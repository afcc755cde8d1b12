def test_status_reports_files_with_no_manifest_above_them_until_there_is_one(workspace, client):
    files = {"app/go.mod": "module m\n", "src/lib.rs": "fn f() {}\n"}
    root = workspace(files | dict.fromkeys(("app/x/a.go", "apple/a.go", "apple/b.go"), "package p\n"))
    said = str(client.status(root))
    assert "'apple/a.go', reason='the workspace has no go.mod above it or 1 more file," in said
    assert "'src/lib.rs', reason='the workspace has no Cargo.toml above it," in said
    (root / "apple/go.mod").write_text("module apple\n")
    (root / "Cargo.toml").write_text('[package]\nname = "m"\n')
    assert "the workspace has no" not in str(client.status(root))
