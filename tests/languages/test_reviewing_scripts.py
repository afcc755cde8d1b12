"""What `affected` and `changes --check` say of Ruby, Lua, Elixir, and a script with no extension."""

from support.daemon import write_files
from support.repository import commit, edit

FILES = {
    "lib/tax.rb": "module Tax\n  def self.rate(a, options); end\n  def self.fee(a:); end\n  def self.old; end\nend\n",
    "lib/ghost.rb": "class Ghost\n  def old; end\n  def method_missing(name); end\nend\n",
    "bin/run": "#!/usr/bin/ruby\nTax.rate(1, a: 2) { }\nTax.fee(a: 1)\nTax.old\nGhost.new.old\n",
    "spec/tax_spec.rb": "describe(Tax) { it { Tax.rate(1, 2) } }\n",
    "spec/other_spec.rb": "describe('other') { }\n",
    "tax.lua": "local M = {}\nfunction M.rate(a, b) end\nfunction M.old() end\nreturn M\n",
    "spec/tax_spec.lua": 'local tax = require("tax")\ntax.rate(1, 2)\ntax.old()\n',
    "lib/tax.ex": "defmodule Tax do\n  def rate(a, b), do: a\n  def fee(a), do: a\n  def old, do: 1\nend\n",
    "lib/use.ex": "defmodule Use do\n  Tax.rate(1, a: 2)\n  Tax.fee(1)\n  Tax.old()\nend\n",
    "test/tax_test.exs": "defmodule TaxTest do\n  test 'rate', do: Tax.rate(1, 2)\nend\n",
}


def test_affected_tests_and_broken_calls(client, tmp_path):
    root = commit(write_files(tmp_path.resolve(), FILES))
    client.init(root)
    affected = client.affected(project=str(root), files=["lib/tax.rb", "tax.lua", "lib/tax.ex"])
    assert set(affected.files) == {"spec/tax_spec.rb", "spec/tax_spec.lua", "test/tax_test.exs"}
    edit(
        root,
        {
            "lib/tax.rb": "module Tax\n  def self.rate(a, options, c = 1); end\n  def self.fee(a:, b:); end\nend\n",
            "lib/ghost.rb": ("  def old; end\n", ""),
            "tax.lua": "local M = {}\nfunction M.rate(a, b, c) end\nreturn M\n",
            "lib/tax.ex": "defmodule Tax do\n  def rate(a, b, c \\\\ 1), do: a\n  def fee(a, b), do: a\nend\n",
        },
    )
    breaks = client.changes(project=str(root), check=True).breaks
    client.remove(root)
    assert {(each.file, each.line, each.sure) for each in breaks} == {
        ("bin/run", 3, True),
        ("bin/run", 4, True),
        ("bin/run", 5, False),
        ("spec/tax_spec.lua", 3, True),
        ("lib/use.ex", 3, True),
        ("lib/use.ex", 4, True),
    }
