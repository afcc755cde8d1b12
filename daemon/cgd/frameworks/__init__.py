"""What web frameworks make of a project's code: its routes.

Invariant: routes are made in two steps. While a file is linked, each framework's rules *declare*
what that file says: routers, mounts, endpoints, middleware. They learn of other files only through
the linker, so declarations are invalidated as edges are. `assembly` then joins all files'
declarations, and runs again only when some differ. Rules read facts, never source text.

To add a framework, add one file to `rules/` that sets `FRAMEWORK` to an instance of a subclass of
`framework.Framework`; it is found by being there. Build on the shape that fits:

- `shapes.routers`: objects whose methods add routes, and which are passed around (`rules/express.py`).
- `shapes.typed`: the same where parameters and fields have declared types (`rules/gin.py`).
- `shapes.decorated`: classes whose decorators or annotations give paths (`rules/nestjs.py`).
- `shapes.annotated`: the same with overloads, and annotations that are inherited (`rules/spring.py`).
- `shapes.tables`: lists of entries that hold further lists (`rules/django.py`).
- `shapes.files`: folders as paths (`rules/sveltekit.py`).
- `shapes.blocks`: calls in a block, under the prefix of the call that takes the block (`rules/laravel.py`).

`dialects/` has what the frameworks of one language share, and `plain` reads the languages' own expressions.

`reader.Reader` is all that rules see of a file, and `declarations` all that they can say. Where a
declared type hides a value, the language's extractor must set `Binding.holds` or `Symbol.returned`.
Test it in `tests/frameworks/`, and describe it in `docs/routes.md`.
"""
