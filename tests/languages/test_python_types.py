def test_symbols_have_ids_kinds_and_sources(check):
    check("""
        === shop.py
        import enum
        from typing import Protocol
        def make(): ...                # @def make
        LIMIT = make()                 # @symbol LIMIT constant @from shop.py#LIMIT
        first, second = 1, 2           # @symbol first variable second variable
        type Pair[T] = tuple[T, T]     # @symbol Pair type
        class Colour(enum.Enum):       # @symbol Colour enum
            RED = 1                    # @symbol Colour.RED field
        class Store(Protocol):         # @symbol Store interface
            def __init__(self):        # @def init
                self.rows = make()     # @symbol Store.rows field @from init
            @property                  # @symbol Store.size property
            def size(self): ...
            @size.setter               # @symbol Store.size~2 property
            def size(self, value):
                def inner(): ...       # @symbol Store.size.inner function
    """)


def test_method_resolution_order_super_and_overrides(check):
    check("""
        === m.py
        class Base:                            # @def Base
            def save(self): ...                # @def base_save
            def load(self): ...                # @def base_load
        class Left(Base):                      # @def Left @extends Base
            def load(self): ...                # @def left_load @overrides base_load
        class Right(Base):                     # @def Right
            def save(self): ...                # @def right_save
        class Both(Left, Right):               # @extends Left Right
            def save(self):                    # @overrides base_save right_save
                super().save()                 # @calls right_save
                self.load()                    # @calls left_load
                Base.load(self)                # @calls base_load
                super().__init__()             # @calls - @open -
            def other(self): ...               # @overrides -
    """)


def test_class_methods_and_self_keep_the_callers_type(check):
    check("""
        === m.py
        from typing import Self
        class Model:                           # @def Model
            @classmethod
            def create(cls):                   # @def create
                return cls()                   # @instantiates Model
            def copy(self) -> Self: ...        # @def copy
            def chain(self):                   # @def chain
                return self
            def other(self) -> "Model": ...    # @def other
        class User(Model):
            def greet(self): ...               # @def greet
        User.create().greet()                  # @calls create greet
        def f(user: User):
            user.copy().chain().greet()        # @calls copy chain greet
            user.other().greet()               # @calls other @open greet
    """)


def test_annotations_and_containers(check):
    check("""
        === m.py
        import typing as t
        from collections.abc import Callable, Sequence
        class User:                            # @def User
            def save(self): ...                # @def save
            def get(self): ...
        class Team:
            def save(self): ...                # @def team_save
        Users = list[User]
        def f(a: t.Optional["User"], b: User | Team, c: Sequence[User], d: dict[Team, User], e: Users):
            a.save()                           # @calls save
            b.save()                           # @calls save team_save
            c[0].save()                        # @calls save
            d.get(1).save()                    # @calls save
            e.pop().save()                     # @calls save
            for team, user in d.items():
                team.save()                    # @calls team_save
                user.save()                    # @calls save
            [each.save() for each in sorted(c)]    # @calls save
            sorted(c, key=lambda u: u.save())  # @calls save
        def g(make: Callable[[], User], kind: type[User], anything: t.Any):    # @references User
            make().save()                      # @calls save
            kind().save()                      # @calls User save
            anything.save()                    # @calls - @open save
            t.cast(User, anything).save()      # @calls save
    """)


def test_generics(check):
    check("""
        === m.py
        from typing import Generic, TypeVar, overload
        class User:
            def save(self): ...                # @def save
        class Team:
            def save(self): ...                # @def team_save
        T = TypeVar("T")
        U = TypeVar("U", bound=User)
        class Repo(Generic[T]):                # @def Repo
            def __init__(self, first: T): ...
            def find(self) -> T: ...           # @def find
        class Teams(Repo[Team]): ...
        def same[V](value: V) -> V: ...        # @def same
        @overload
        def pick(key: int) -> User: ...
        @overload
        def pick(key: str) -> Team: ...
        def pick(key): ...                     # @def pick
        def f(users: Repo[User], teams: Teams, bounded: U, free: T, user: User):
            users.find().save()                # @calls find save
            teams.find().save()                # @calls find team_save
            Repo(user).find().save()           # @calls Repo find save
            same(user).save()                  # @calls same save
            bounded.save()                     # @calls save
            free.save()                        # @calls - @open save
            pick("a").save()                   # @calls pick team_save
            pick(1).save()                     # @calls pick save
    """)


def test_attributes_properties_with_for_and_await(check):
    check("""
        === m.py
        from contextlib import contextmanager
        class Cursor:
            def run(self): ...                 # @def run
        class Pool:
            def __enter__(self):
                return Cursor()
            def __iter__(self):
                yield Cursor()
            async def take(self) -> Cursor: ...    # @def take
        @contextmanager
        def opened():
            yield Cursor()
        class Service:
            def __init__(self, pool: Pool):
                self.pool = pool               # @def pool
            @property
            def cursor(self):                  # @def cursor
                return Cursor()
            async def work(self):
                self.cursor.run()              # @calls run @references cursor
                with self.pool as a, opened() as b:
                    a.run()                    # @calls run
                    b.run()                    # @calls run
                for c in self.pool:            # @references pool
                    c.run()                    # @calls run
                (await self.pool.take()).run() # @calls take run
                self.pool.take().run()         # @calls take
    """)


def test_flow_scopes_and_narrowing(check):
    check("""
        === m.py
        class A:
            def go(self): ...                  # @def a
        class B:
            def go(self): ...                  # @def b
        def helper(): ...                      # @def helper
        def f(flag, thing, helper):
            helper()                           # @calls - @open helper
            x = A()
            x.go()                             # @calls a
            if flag:
                x = B()
                x.go()                         # @calls b
            x.go()                             # @calls a b
            if isinstance(thing, A):
                thing.go()                     # @calls a
            thing.go()                         # @calls -
            if isinstance(thing.part, A):
                thing.part.go()                # @calls a
                flag.part.go()                 # @calls -
            thing.part.go()                    # @calls -
            match thing:
                case B() as found:
                    found.go()                 # @calls b
            if not isinstance(thing, B):
                return
            thing.go()                         # @calls b
        class C:
            def helper(self):
                helper()                       # @calls helper
    """)


def test_decorators_and_variables_that_hold_callables(check):
    check("""
        === m.py
        def traced(f): ...                     # @def traced
        @traced                                # @calls traced @from work
        def work(): ...                        # @def work
        alias = work                           # @references work
        wrapped = traced(work)                 # @def wrapped
        class Job:
            def __call__(self): ...            # @def call
        def f(job: Job):
            work(), alias()                    # @calls work
            wrapped()                          # @calls wrapped
            job()                              # @calls call
    """)


def test_a_syntax_error_costs_only_what_cannot_be_read(check):
    check("""
        === m.py
        def before(): ...                      # @def before
        def broken(x):
            before()                           # @calls before
            x = = 1
        def after():                           # @def after
            before()                           # @calls before @from after
    """)


def test_a_starred_bracket_in_a_bare_tuple_is_no_syntax_error(check, client):
    root = check("""
        === m.py
        def each(x): ...                       # @def each
        def row(a, b):                         # @def row
            each(*(a or b))                    # @calls each
            cells = a, *[each(b)]              # @calls each @from row
            return a, *(each(x) for x in b)    # @calls each @from row
    """)
    assert "syntax error" not in repr(client.status(project=str(root)))
