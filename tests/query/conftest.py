"""Projects for the questions' tests. Those that no test changes are indexed once."""

from textwrap import dedent

import pytest

from support.daemon import write_files

SHOP = {
    "shop/__init__.py": "from shop.text import slugify\n",
    "shop/text.py": '''\
        def slugify(value):
            """Turn a title into an address. Spaces become hyphens."""
            return value.lower()


        def slugify_all(values):
            return [slugify(value) for value in values]


        def getUserById(user_id):
            return user_id


        def unused():
            pass
        ''',
    "shop/fields.py": '''\
        class Field:
            """One column."""

            def __init__(self, name):
                self.name = name

            def prepare(self, value):
                return value

            def clean(self, value):
                return self.prepare(value)


        class CharField(Field):
            def prepare(self, value):
                return super().prepare(str(value))


        class SlugField(CharField):
            def prepare(self, value):
                return super().prepare(value.lower())


        class DateField(Field):
            def __init__(self):
                super().__init__("date")

            def prepare(self, value):
                return super().prepare(value.isoformat())
        ''',
    "shop/views.py": """\
        from shop.fields import CharField, DateField
        from shop.text import (
            slugify,
        )


        def show(title, anything):
            field = CharField("title")
            field.prepare(slugify(title))
            anything.prepare(title)
            return len(title)


        def page():
            return show("a", DateField())


        def site():
            return page()


        def titles(values):
            return map(slugify, values)
        """,
    "shop/cart.py": """\
        class Cart:
            def total(self):
                return 1


        class Order:
            def total(self):
                return 2


        def checkout(cart: Cart, order: Order):
            cart.total()
            order.total()
            order.total()
        """,
    "tests/test_text.py": """\
        from shop import slugify


        def slugify_twice(value):
            return slugify(value)


        def test_slugify():
            assert slugify_twice("A") == "a"
        """,
}


@pytest.fixture(scope="session")
def shop(daemon, tmp_path_factory):
    """A client of the project above."""
    root = write_files(tmp_path_factory.mktemp("shop").resolve(), {name: dedent(text) for name, text in SHOP.items()})
    client = daemon.client(root)
    client.init()
    yield client
    client.remove()


@pytest.fixture
def project(daemon, workspace):
    """Index some files, and return a client of them."""
    return lambda files: daemon.client(workspace(files))
