"""A Ruby project in which most edits change where other files' calls lead."""

FILES = {
    "lib/shop/base.rb": [
        "module Shop\n  class Base\n    def save; end\n    def self.make = new\n  end\nend\n",
        "module Shop\n  class Base < Cart\n    attr_reader :save\n    def initialize = @save = Cart.new\n  end\nend\n",
        "class Base\n  include Shop::Tags\n  def save = self\nend\n",
    ],
    "lib/shop/cart.rb": [
        "module Shop\n  class Cart < Base\n    include Tags\n    def save = super\n    def show = tag\n  end\nend\n",
        "module Shop\n  class Cart\n    prepend Tags\n    extend Tags\n    def tag = save\n  end\nend\n",
        "module Shop\n  Cart = Base\nend\n",
    ],
    "lib/shop/more.rb": [
        "class Shop::Cart\n  def total = show\nend\n",
        "class Shop::Cart\n  def tag = Shop::Base.make\n  def method_missing(name); end\nend\ndef helper; end\n",
        "class Object\n  def total; end\nend\ndef helper = Shop::Cart.new\n",
    ],
    "lib/shop/tags.rb": [
        "module Shop\n  module Tags\n    def tag = Cart.new\n  end\nend\n",
        "module Shop::Tags\n  def self.included(base) = base.extend(Made)\n"
        "  module Made\n    def make; end\n  end\nend\n",
        "module Tags\n  def save; end\n  def tag(\nend\n",
    ],
    "spec/cart_spec.rb": [
        'require "shop/more"\ninclude Shop\nCart.new\nShop::Cart.make.save\nShop::Cart.new.tag.total\nhelper.show\n',
        "describe Shop::Cart do\n  let(:cart) { described_class.new }\n  it { cart.save.tag }\nend\n",
    ],
}
