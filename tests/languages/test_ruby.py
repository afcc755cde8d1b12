def test_symbols(check):
    check("""
        === shop.rb
        module Shop                          # @symbol Shop module
          LIMIT = 3                          # @symbol Shop.LIMIT constant
          class Cart                         # @symbol Shop.Cart class
            attr_accessor :rows              # @symbol Shop.Cart.rows property
            def initialize; end              # @symbol Shop.Cart.initialize constructor
            def self.open = new              # @symbol Shop.Cart.open method
            private def rows=(all); end      # @symbol Shop.Cart.rows= method
          end
          Point = Struct.new(:x) do          # @symbol Shop.Point class Shop.Point.x property
            def far? = x > LIMIT             # @calls shop.rb#Shop.Point.x @references shop.rb#Shop.LIMIT
          end
        end
        class Shop::Till; end                # @symbol Shop.Till class
        def main; end                        # @symbol main function
        === bin/run
        #!/usr/bin/env ruby
        require_relative "../shop"           # @imports shop.rb
        main                                 # @calls shop.rb#main
        === Rakefile
        main                                 # @calls - @open main
    """)


def test_constants_by_nesting_then_ancestors_and_reopened_classes(check):
    check("""
        === lib/rates.rb
        class Rates; end                     # @def top
        class Error < StandardError; end     # @def top_error
        class Base
          class Row; end                     # @def row
        end
        === lib/billing/rates.rb
        module Billing
          class Error < Error; end           # @extends top_error
          class Rates                        # @def rates
            def one = two                    # @def one @calls two
          end
        end
        === lib/billing/more.rb
        class Billing::Rates
          def two = one                      # @def two @calls one
        end
        === lib/billing/json.rb
        === lib/use.rb
        require "billing/rates"              # @imports lib/billing/rates.rb
        require "json"                       # @imports -
        module Billing
          class Invoice < Base
            def a = Rates.new.two            # @calls rates two
            def b = ::Rates.new              # @instantiates top
            def c = Row.new                  # @instantiates row
            def d = JSON.parse("")           # @calls - @open -
          end
        end
        class Billing::Compact
          def a = Rates.new                  # @instantiates top
          def b = Admin::V1::Page.new        # @instantiates page
          def c = Invoice.new                # @calls -
        end
        class Admin::V1::Page; end           # @def page
        === test/helper.rb
        include Billing
        === test/support/data.rb
        def sample; end                      # @def sample
        === test/invoice_test.rb
        Invoice.new(sample)                  # @calls lib/use.rb#Billing.Invoice sample
    """)


def test_mixins_super_and_singleton_methods(check):
    check("""
        === m.rb
        module First;  def tag; end; end     # @def first tag @def First
        module Second
          def tag; end                       # @def second
          def self.included(base) = base.extend(Macros)
          module Macros
            def setting; end                 # @def setting
          end
        end
        module Loud
          def save = super                   # @def loud @open save
        end
        module Finder
          def find = nil                     # @def find
        end
        class Base
          def save; end                      # @def base_save
          def self.make = new                # @def make
        end
        class Item < Base                    # @def Item
          include First                      # @implements First
          include Second
          prepend Loud
          extend Finder
          setting                            # @calls setting
          def save                           # @overrides base_save
            super                            # @calls base_save
            tag                              # @calls second
            find                             # @calls - @open find
            self.class.find                  # @calls find
          end
          class << self
            def tag = find                   # @def own_tag @calls find
          end
        end
        module Tools
          module_function
          def trim; end                      # @def trim
        end
        Item.make.save                       # @calls make loud
        Item.tag                             # @calls own_tag
        Tools.trim                           # @calls trim
        First.tag                            # @calls -
    """)


def test_locals_attributes_and_types(check):
    check(
        """
        === m.rb
        class Row                            # @def Row
          attr_accessor :size                # @def size
          def save; end                      # @def save
          def [](key); end                   # @def at
          alias store save                   # @def store @calls save
        end
        class String
          def shout; end                     # @def shout
        end
        class Table
          extend Forwardable
          attr_reader :row                   # @def row
          def_delegators :@row, :save        # @calls save
          def initialize = @row = Row.new
          def label; end                     # @def label
          def run(other, list = {})
            label                            # @calls label
            label = "x"
            label.shout                      # @calls shout
            label()                          # @calls label
            row.size = 1                     # @calls row size
            @row[:a]                         # @calls at
            other[:a]                        # @calls - @open -
            other.save                       # @calls - @open save
            other.save if other.is_a?(Row)   # @calls save
            [@row].each { |row| row.store }  # @calls store
            [@row].map(&:save)               # @calls save @open -
            puts(row:)                       # @calls row @open -
            other.instance_eval { run }      # @calls -
            send(:label)                     # @calls - @open label
          end
          #@param rows [Array<Row>]
          def documented(rows) = rows.first.save    # @calls save
        end
        class Ghost < Outside
          def method_missing(name); end
          def a = anything                   # @open anything
        end
        class Model < Outside
          scope :recent, -> { all }          # @def recent
          def a = anything                   # @open -
          def b = Model.recent               # @calls recent
          def c = Gem.root                   # @references - @open -
          def d = Gem.patched                # @calls patched
        end
        === config/initializers/fixes.rb
        module Gem
          def self.patched; end              # @def patched
        end
        === spec/spec_helper.rb
        module Login
          def sign_in; end                   # @def sign_in
        end
        RSpec.configure { |config| config.include Login }
        === spec/row_spec.rb
        RSpec.describe Row do
          let(:row) { described_class.new }  # @def let @instantiates Row
          it("saves") { row.save }           # @calls let save
        end
        RSpec.describe Table do
          it("has none") { row }             # @calls -
          it { expect(sign_in).to eq(1) }    # @calls sign_in @open -
        end
    """
    )


def test_broken_syntax_costs_only_the_construct(check):
    check("""
        === m.rb
        class Cart
          def total; end                     # @def total
          def odd = 1 +* ]
          def show
            total                            # @calls total
          end
        end
    """)
