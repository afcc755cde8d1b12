def test_alias_beats_a_namesake_and_unknown_receivers_stay_open(check):
    check("""
        === billing/tax.py
        def rate(region): ...          # @def tax_rate
        === shipping/quote.py
        def rate(parcel): ...
        === checkout.py
        from billing.tax import rate as vat    # @imports billing/tax.py @references tax_rate
        import json
        def total(cart, carrier):      # @def total
            vat(cart.region)           # @calls tax_rate @from total @open -
            carrier.rate(cart)         # @calls - @open rate
            json.dumps(cart)           # @calls - @open -
            len(cart)                  # @calls - @open -
    """)


def test_relative_imports_submodules_and_reexports(check):
    check("""
        === src/shop/__init__.py
        from . import orders
        from .core.money import add as plus
        === src/shop/core/__init__.py
        === src/shop/core/money.py
        from .. import orders          # @imports src/shop/__init__.py src/shop/orders.py
        def add(): ...                 # @def add
        orders.place()                 # @calls place
        === src/shop/orders.py
        def place(): ...               # @def place
        === tests/test_shop.py
        import shop
        import shop.core.money
        from shop import plus          # @references add
        plus()                         # @calls add
        shop.orders.place()            # @calls place
        shop.core.money.add()          # @calls add
        shop.missing()                 # @calls - @open missing
    """)


def test_star_imports_honour_all_and_underscores(check):
    check("""
        === listed.py
        __all__ = ["shown"]
        __all__ += ["added"]
        def shown(): ...               # @def shown
        def added(): ...               # @def added
        def unlisted(): ...
        === plain.py
        def public(): ...              # @def public
        def _private(): ...
        === main.py
        from os.path import *
        from listed import *
        from plain import *
        shown(), added(), public()     # @calls shown added public
        unlisted(), _private()         # @calls -
    """)


def test_a_conditional_import_leads_to_each_branch_and_a_later_binding_hides_an_earlier(check):
    check("""
        === fast.py
        def load(): ...                # @def fast
        === slow.py
        def load(): ...                # @def slow
        === main.py
        try:
            from fast import load
        except ImportError:
            from slow import load
        load()                         # @calls fast slow
        def later():
            from fast import load
            from slow import load
            load()                     # @calls slow
    """)


def test_each_project_in_a_repository_gets_its_own_package(check):
    check("""
        === one/pyproject.toml
        === one/src/app/__init__.py
        def run(): ...                 # @def one
        === one/tests/test_app.py
        import app, common
        app.run()                      # @calls one
        common.share()                 # @calls share
        === two/app/__init__.py
        def run(): ...                 # @def two
        === two/main.py
        import app, stray
        app.run()                      # @calls two
        stray.walk()                   # @calls -
        === libs/common/pyproject.toml
        [tool.setuptools.packages.find]
        where = ["code"]
        === libs/common/code/common/__init__.py
        def share(): ...               # @def share
        === scripts/stray.py
        def walk(): ...
    """)


def test_a_module_named_like_the_standard_library_does_not_capture_its_imports(check):
    check("""
        === app/__init__.py
        === app/json.py
        import json
        def dumps(value):              # @def dumps
            return json.dumps(value)   # @calls - @open -
        === app/view.py
        from . import json
        json.dumps(1)                  # @calls dumps
    """)


def test_cyclic_imports_and_aliases_end(check):
    check("""
        === a.py
        from b import *
        from b import loop
        def here(): ...                # @def here
        === b.py
        from a import *
        from a import loop
        class Ouroboros(Ouroboros): ...
        here()                         # @calls here
        loop()                         # @calls - @open loop
        Ouroboros().eat()              # @open eat
    """)
