def test_clauses_arities_pipes_and_captures(check):
    check(r"""
        === lib/cart.ex
        defmodule Shop.Cart do                     # @def Cart @symbol Shop.Cart module
          defstruct [:rows]
          @limit 3                                 # @def limit
          def add(cart), do: cart                  # @def add1 @symbol Shop.Cart.add function
          def add([], row), do: check(row)         # @def add2 @calls check
          def add(cart, row), do: add(cart)        # @from add2 @calls add1
          def total(cart, tax \\ 0), do: @limit    # @def total @references limit
          def length(a, b), do: length(a)          # @calls - @open -
          defp check(row), do: row                 # @def check
          defmodule Row do
            def new, do: check(1)                  # @def new @calls -
          end
          def row, do: Row.new()                   # @calls new
        end
        === lib/use.ex
        defmodule Shop.Till do
          alias Shop.{Cart, Other}                 # @imports lib/cart.ex
          alias Shop.Cart.Row, as: Line
          defdelegate sum(cart), to: Cart, as: :total        # @def sum @calls total
          def run(%Cart{} = cart, mod) do          # @references Cart @calls -
            cart |> Cart.add(1)                    # @calls add2
            cart |> Cart.add |> sum                # @calls add1 sum
            Cart.total(cart, tax: 1, more: 2)      # @calls total
            Enum.map(cart, &Cart.add/1)            # @calls add1 @open -
            Enum.map(cart, &Cart.add(&1, 2))       # @calls add2
            __MODULE__.sum(Line.new())             # @calls sum new
            %Cart{rows: cart.rows}                 # @instantiates Cart @open -
            Cart.check(1)                          # @calls -
            mod.add(cart)                          # @calls - @open add
            apply(Cart, :total, [cart])            # @calls - @open total
            mod = Cart
            mod.add(cart)                          # @calls add1
            fn mod -> mod.add(cart) end            # @calls -
          end
          def some do
            import Cart, only: [add: 2]
            add(1, 2)                              # @calls add2
            total(1)                               # @calls -
          end
          def rest do
            import Cart, except: [add: 2]
            add(1, 2)                              # @calls -
            total(1)                               # @calls total
          end
        end
        defmodule Elsewhere do
          def run, do: Cart.add(1)                 # @calls -
        end
    """)


def test_behaviours_protocols_and_use(check):
    check("""
        === lib/store.ex
        defmodule Store do                         # @def Store
          @callback save(term) :: :ok              # @def save @symbol Store.save callback
          defmacro __using__(_) do                 # @def using
            quote do
              @behaviour Store
              import Store.Tools
              alias Store.Tools
              def name, do: :store                 # @def name
              def size, do: 0                      # @def size
              defoverridable name: 0
            end
          end
        end
        defmodule Store.Tools do
          def trim(x), do: x                       # @def trim
        end
        defmodule Web do
          def view, do: quote(do: unquote(helpers()))
          defp helpers, do: quote(do: import(Store.Tools))
          defmacro __using__(which), do: apply(__MODULE__, which, [])
        end
        defprotocol Sized do                       # @def Sized
          def size(data)                           # @def sized
        end
        === lib/disk.ex
        defmodule Disk do
          use Store                                # @calls using
          def save(x), do: trim(size())            # @overrides save @calls trim size
          def save(x, y), do: Tools.trim(x)        # @overrides - @calls trim
          def name, do: super()                    # @overrides name @calls name
          def other, do: made_up()                 # @open made_up
        end
        defmodule Memory do
          @behaviour Store                         # @implements Store
          def save(_), do: Sized.size(Disk.size()) # @overrides save @calls sized size
        end
        defmodule Page do
          use Web, :view
          def show, do: trim(1)                    # @calls trim
        end
        defimpl Sized, for: Disk do                # @implements Sized
          def size(_), do: 0                       # @overrides sized
        end
        === test/disk_test.exs
        defmodule DiskTest do
          use ExUnit.Case
          test "saves" do                          # @open -
            assert Disk.other()                    # @calls lib/disk.ex#Disk.other @open -
          end
        end
    """)
