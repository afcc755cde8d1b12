"""An Elixir project in which most edits change where other files' calls lead."""


def module(name, *lines):
    return "\n".join([f"defmodule {name} do", *lines, "end\n"])


def using(*lines):
    return "\n".join(["defmacro __using__(_) do", "quote do", *lines, "end", "end"])


FILES = {
    "lib/shop/store.ex": [
        module("Shop.Store", "@callback save(term) :: :ok", using("@behaviour Shop.Store", "def name, do: 1")),
        module("Shop.Store", using("import Shop.Tools", "alias Shop.Tools")),
        module("Shop.Store", using("use Shop.Store", "use GenServer", "def trim(x), do: x")),
    ],
    "lib/shop/tools.ex": [
        module("Shop.Tools", "def trim(x), do: x"),
        module("Shop.Tools", "def trim(x, y), do: x", r"def trim(x \\ 1), do: x"),
        module("Shop.Tools", "defp trim(x), do: x") + module("Tools", "def trim(x), do: x"),
    ],
    "lib/shop/cart.ex": [
        module("Shop.Cart", "use Shop.Store", "def save(x), do: trim(name())", "def add(x), do: Tools.trim(x)"),
        module("Shop.Cart", "import Shop.Tools, only: [trim: 1]", "def save(x), do: x |> trim"),
        module("Shop.Cart", "defdelegate add(x), to: Shop.Tools, as: :trim", "def save(x, y), do: (x"),
    ],
    "test/cart_test.exs": [
        module("CartTest", "alias Shop.Cart", "Cart.save(Cart.name())", "&Cart.add/1"),
        module("CartTest", "import Shop.Cart", "save(add(trim(1)))"),
    ],
}
