"""One function, written in each language, measures the same; and what differs between languages."""

import pytest

from support.daemon import write_files

# A loop around a chain of three arms, of which one has `and`; then a switch of two cases and a default.
CHAIN = "if (a == 1 && b) { g(); } else if (a == 2) { h(); } else if (a == 3) { i(); }"
BARE_CHAIN = "if a == 1 && b { g(); } else if a == 2 { h(); } else if a == 3 { i(); }"
SWITCH = "switch (a) { case 1: g(); break; case 2: h(); break; default: i(); }"
BODY = f"{{\n  // if (a) while (b)\n  while (b) {{\n    {CHAIN}\n  }}\n  {SWITCH}\n}}\n"
LOOP = f"  while (b) {{\n    {CHAIN}\n  }}\n"
SCRIPT = f"function lonely(a, b) {BODY}"
SAMPLES = {
    "a.js": SCRIPT.replace("lonely", "lonelyJs"),
    "a.ts": SCRIPT.replace("lonely", "lonelyTs"),
    "a.tsx": SCRIPT.replace("lonely", "lonelyTsx"),
    "a.vue": f"<template><p/></template>\n<script setup>\n{SCRIPT.replace('lonely', 'lonelyVue')}</script>\n",
    "a.svelte": f"<script>\n{SCRIPT.replace('lonely', 'lonelySvelte')}</script>\n<p></p>\n",
    "a.c": f"static void lonely_c(int a, int b) {BODY}",
    "a.cpp": f"static void lonely_cpp(int a, int b) {BODY}",
    "A.java": f"class A {{\nprivate void lonelyJava(int a, boolean b) {BODY}}}\n",
    "A.cs": f"class A {{\nprivate void LonelyCs(int a, bool b) {BODY}}}\n",
    "A.php": f"<?php\nclass A {{\nprivate function lonelyPhp($a, $b) {BODY}}}\n",
    "a.dart": f"void _lonelyDart(int a, bool b) {BODY}",
    "a.kt": f"private fun lonelyKt(a: Int, b: Boolean) {{\n{LOOP}"
    "  when (a) {\n 1 -> g()\n 2 -> h()\n else -> i()\n }\n}\n",
    "a.scala": f"object B {{\nprivate def lonelyScala(a: Int, b: Boolean) = {{\n{LOOP}"
    "  a match {\n case 1 => g()\n case 2 => h()\n case _ => i()\n }\n}\n}\n",
    "a.swift": f"private func lonelySwift(_ a: Int, _ b: Bool) {{\n  while b {{\n    {BARE_CHAIN}\n  }}\n"
    "  switch a {\n case 1: g()\n case 2: h()\n default: i()\n }\n}\n",
    "a.go": f"package a\nfunc lonelyGo(a int, b bool) {{\n  for b {{\n    {BARE_CHAIN}\n  }}\n"
    "  switch a {\n case 1: g()\n case 2: h()\n default: i()\n }\n}\n",
    "a.rs": f"fn lonely_rs(a: u8, b: bool) {{\n  while b {{\n    {BARE_CHAIN}\n  }}\n"
    "  match a { 1 => g(), 2 => h(), _ => i() }\n}\n",
    "a.py": "def _lonely_py(a, b):\n  while b:\n    if a == 1 and b: g()\n    elif a == 2: h()\n    elif a == 3: i()\n"
    "  match a:\n    case 1: g()\n    case 2: h()\n    case _: i()\n",
    "a.rb": "class A\nprivate def lonely_rb(a, b)\n  while b\n    if a == 1 && b then g\n    elsif a == 2 then h\n"
    "    elsif a == 3 then i\n    end\n  end\n  case a\n  when 1 then g\n  when 2 then h\n  else i\n  end\nend\nend\n",
    "a.lua": "local function lonely_lua(a, b)\n  while b do\n    if a == 1 and b then g()\n    elseif a == 2 then h()\n"
    "    elseif a == 3 then i() end\n  end\n  if a then g() elseif b then h() end\nend\n",
    "a.ex": "defmodule A do\n defp lonely_ex(a, b) do\n  for _ <- b do\n   cond do\n    a == 1 and b -> g()\n"
    "    a == 2 -> h()\n    a == 3 -> i()\n   end\n  end\n"
    "  case a do\n   1 -> g()\n   2 -> h()\n   _ -> i()\n  end\n end\nend\n",
    "a.pas": "unit a;\ninterface\nimplementation\nprocedure Lonely(a: Integer; b: Boolean);\nbegin\n  while b do\n"
    "    if (a = 1) and b then g\n    else if a = 2 then h\n    else if a = 3 then i;\n"
    "  case a of 1: g; 2: h; else i; end;\nend;\nend.\n",
}
OTHERS = {
    "web/a.ts": 'import { b } from "./b";\nexport class A { run() { return b(); } }\n',
    "web/b.ts": 'import { A } from "./a";\nexport function b(a?: A) { return a; }\n',
    "web/c.ts": 'import { d } from "./d";\nexport class C { run() { return d(); } }\n',
    "web/d.ts": 'import { C } from "./c";\nexport function d() { return new C(); }\n',
    "web/e.ts": 'import { f } from "./f";\nexport class E { run() { return f(); } }\n',
    "web/f.ts": 'import type { E } from "./e";\nexport function f(e?: E) { return e; }\n',
    "one/P.java": "package one;\npublic class P { Object make() { new R(); return new two.Q(); } }\n",
    "one/R.java": "package one;\npublic class R { Object make() { return new P(); } }\n",
    "two/Q.java": "package two;\npublic class Q { Object make() { return new one.P(); } }\n",
    "Focus.vue": "<script setup>\nconst vAutoFocus = (el) => el.focus()\n</script>\n"
    "<template><p v-auto-focus/></template>",
    "top/T.java": "package top;\npublic class T { Object make() { return new top.sub.S(); } }\n",
    "top/sub/S.java": "package top.sub;\npublic class S { Object make() { return new top.T(); } }\n",
    "page.liquid": "{{ title }}\n",
}
SETTINGS = "[smells.thresholds]\nhigh_cyclomatic_complexity = 2\ndeep_nesting = 1\nlong_parameter_list = 1\n"


@pytest.fixture(scope="module")
def reply(client, tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("languages"), SAMPLES | OTHERS | {".cg.toml": SETTINGS})
    return client.smells(project=str(root), limit=1000)


@pytest.mark.parametrize("file", SAMPLES)
def test_one_function_measures_the_same_in_every_language(reply, file):
    values = {each.detector: each.value for each in reply.smells if each.location.file == file}
    assert (values.pop("dead_code", None) is not None) == (file != "a.pas")
    values.pop("orphan_module", None)
    assert values == {"high_cyclomatic_complexity": 8, "deep_nesting": 2, "long_parameter_list": 2}


def test_cycles_are_between_files_or_packages_and_never_through_types(reply):
    cycles = [each for each in reply.smells if each.detector == "cyclic_dependency"]
    loops = sorted(sorted(span.file for span in (each.location, *each.related)) for each in cycles)
    assert loops == [["one/P.java", "two/Q.java"], ["web/c.ts", "web/d.ts"]]


def test_a_directive_that_only_a_template_spells_is_alive(reply):
    assert [each for each in reply.smells if each.location.file == "Focus.vue"] == []


def test_a_language_that_is_not_measured_is_named(reply):
    assert reply.notes == ["Only imports are examined in liquid."]
