"""Where Ruby's names are published, and which names the language itself has.

Invariant: a class or module is its full name, however many files open it. Each opening publishes
in the same three spaces, so one member is found without loading the other openings.
"""

from typing import Final

TOP: Final = ""
"""The full name of the top level."""

# Bound among a class's methods, under names that no method can have.
SUPERCLASS: Final = "<superclass>"
INCLUDED: Final = "<include>"
PREPENDED: Final = "<prepend>"
EXTENDS_INCLUDER: Final = "<extend includer>"
DYNAMIC: Final = "<dynamic>"
"""It defines methods whose names are computed."""
MACRO: Final = "@:"
"""Before a word, the calls in a class's body that are about it. They are gathered as instance variables are."""

IN_EXAMPLES: Final = "<include in examples>"
"""What RSpec is configured to include."""

NAMESPACES: Final = "<namespaces>"
"""The space of the full names that stand before a `::` in a definition. An autoloader may make these up."""

BLOCK: Final = "&"
"""The keyword under which a call's block is kept."""
PAIR: Final = "=>"
"""Likewise a key and its value, where the key is no plain word."""
DRAWS: Final = "draws"
"""The note of a file that has `draw` run another in its midst. Any edit changes it, since the other sees all."""


def constants_of(owner: str) -> str:
    return f"{owner}::"


def methods_of(owner: str, *, static: bool) -> str:
    return owner + ("." if static else "#")


def joined(owner: str, name: str) -> str:
    return f"{owner}::{name}" if owner else name


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


OBJECT_METHODS: Final = _words("""
    ! != == === =~ !~ <=> Array Complex Float Hash Integer Rational String URI Pathname BigDecimal __callee__ __dir__
    __id__ __method__ __send__ abort at_exit autoload binding block_given? caller caller_locations catch class clone
    define_singleton_method display dup enum_for eql? equal? eval exec exit exit! extend fail fork format freeze
    frozen? gem gets hash initialize initialize_copy initialize_dup inspect instance_eval instance_exec instance_of?
    instance_variable_defined? instance_variable_get instance_variable_set instance_variables is_a? itself kind_of?
    lambda load loop method method_missing methods nil? object_id open p pp print printf private_methods proc
    public_method public_methods public_send putc puts raise rand readline readlines remove_instance_variable require
    require_relative respond_to? respond_to_missing? select send singleton_class singleton_methods sleep spawn sprintf
    srand system tap then throw to_enum to_json to_s to_yaml trap warn yield_self
""")
MODULE_METHODS: Final = _words("""
    < <= > >= alias_method allocate ancestors attr attr_accessor attr_reader attr_writer class_eval class_exec
    class_variable_defined? class_variable_get class_variable_set const_defined? const_get const_missing const_set
    constants define_method deprecate_constant extended include include? included included_modules inherited
    instance_method instance_methods method_added method_defined? module_eval module_exec module_function name prepend
    prepended private private_class_method private_constant private_instance_methods private_method_defined? protected
    public public_class_method public_instance_methods refine remove_const remove_method ruby2_keywords subclasses
    superclass undef_method using
""")
EXPECTATIONS: Final = _words("""
    allow allow_any_instance_of change expect expect_any_instance_of have_received is_expected raise_error receive
""")
"""RSpec's methods that return an object of its own."""
RSPEC_METHODS: Final = EXPECTATIONS | _words("""
    after around be be_a be_an be_empty be_falsey be_nil be_truthy be_within before contain_exactly context describe
    double end_with eq eql equal feature have_attributes have_key include_context include_examples instance_double it
    it_behaves_like its match match_array pending respond_to scenario shared_context shared_examples
    shared_examples_for skip specify start_with stub_const xit
""")
STANDARD_MIXINS: Final = {
    "Comparable": _words("< <= > >= between? clamp"),
    "Forwardable": _words("def_delegator def_delegators def_instance_delegator def_instance_delegators delegate"),
    "Enumerable": _words("""
        all? any? chunk chunk_while collect count cycle detect drop drop_while each_cons each_entry each_slice
        each_with_index each_with_object entries filter filter_map find find_all find_index first flat_map grep grep_v
        group_by include? inject lazy map max max_by member? min min_by minmax none? one? partition reduce reject
        reverse_each select slice_when sort sort_by sum take take_while tally to_a to_h to_set uniq zip
    """),
}
"""The modules whose methods are all known, so that a class that has one is still wholly known."""
CORE_TYPES: Final = _words("""
    Array BasicObject Class Comparable Date DateTime Dir Enumerable Exception FalseClass File Float Hash IO Integer
    Kernel Module NilClass Numeric Object Pathname Proc Range Regexp Set String Struct Symbol Thread Time TrueClass URI
""")
"""A project can only reopen these."""
