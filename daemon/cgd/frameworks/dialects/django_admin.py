"""Django's default admin site: its own pages, and six for each model that is registered with it.

Invariant: a model's pages are listed only if its application's label is known. The site's last
route takes any path, so it stands for the others, such as those that libraries register.
"""

from collections.abc import Mapping

from cgd.facts import Call
from cgd.frameworks.declarations import ANY, Mount, Setting
from cgd.frameworks.handlers import Handler
from cgd.frameworks.reader import Reader
from cgd.frameworks.things import Made, Outside, Thing, Things
from cgd.semantics.values import Class, Declared, Instance, Module

_ADMIN = "django.contrib.admin"
_SITE = f"{_ADMIN}.site"
_OWN_PAGES = (
    "", "login/", "logout/", "password_change/", "password_change/done/", "autocomplete/", "jsi18n/",
    "r/{content_type_id*}/{object_id*}/", "{app_label}/", "{url*}",
)  # fmt: skip
_MODEL_PAGES = {
    "": "changelist_view", "add/": "add_view", "{object_id*}/history/": "history_view",
    "{object_id*}/delete/": "delete_view", "{object_id*}/change/": "change_view", "{object_id*}/": "",
}  # fmt: skip
_PASSWORD_PAGE = {"{id}/password/": "user_change_password"}
_USER, _GROUP = "auth/user/", "auth/group/"
# The settings by which `is_served` drops the pages that Django registers itself.
_BUILT_IN, _WITHOUT = "built-in model", "without "


def is_site(view: Things) -> bool:
    return Outside(f"{_SITE}.urls") in view


def mount(reader: Reader, router: str, path: str, at: Call) -> None:
    reader.declare(Mount(router, _SITE, path))
    for page in _OWN_PAGES:
        reader.endpoint(router, [ANY], path + page, Handler(), at)
    for model, pages in ((_USER, _MODEL_PAGES | _PASSWORD_PAGE), (_GROUP, _MODEL_PAGES)):
        key = f"{_SITE} {model} {router}"
        reader.declare(Mount(_SITE, key, model))
        reader.declare(Setting(key, _BUILT_IN, (model,)))
        for page in pages:
            reader.endpoint(key, [ANY], page, Handler(), at)


def replace_user(reader: Reader) -> None:
    reader.declare(Setting(_SITE, _WITHOUT + _USER, ()))


def is_served(settings: Mapping[str, tuple[str, ...]]) -> bool:
    return not any(_WITHOUT + model in settings for model in settings.get(_BUILT_IN, ()))


def read_call(reader: Reader, made: Made) -> None:
    if made.maker == f"{_SITE}.unregister":
        for folder in _folders(reader, reader.given(made, 0, "model_or_iterable")):
            reader.declare(Setting(_SITE, _WITHOUT + folder, ()))
    elif made.maker == f"{_SITE}.register":
        admins = [each.symbol for each in reader.given(made, 1, "admin_class") if isinstance(each, Class)]
        _register(reader, made, reader.given(made, 0, "model_or_iterable"), admins[0] if admins else None)
    elif made.maker == f"{_ADMIN}.register" and "site" not in dict(made.call.keywords):
        models = tuple(each for place in range(len(made.call.arguments)) for each in reader.given(made, place))
        _register(reader, made, models, reader.decorated.get(made.index))


def _register(reader: Reader, made: Made, models: Things, admin: Declared | None) -> None:
    is_for_users = admin and "django.contrib.auth.admin.UserAdmin" in reader.ancestors(admin)
    for folder in _folders(reader, models):
        for page, view in (_MODEL_PAGES | _PASSWORD_PAGE if is_for_users else _MODEL_PAGES).items():
            own = reader.member_handler(Instance(admin), view) if admin and view else Handler()
            reader.endpoint(_SITE, [ANY], folder + page, own if own.id else Handler(admin), made.call)


def _folders(reader: Reader, models: Things) -> list[str]:
    named = filter(None, (_label_and_name(reader, each) for each in reader.items(models)))
    return [f"{label}/{name.lower()}/" for label, name in named]


def _label_and_name(reader: Reader, model: Thing) -> tuple[str, str] | None:
    if isinstance(model, Outside):
        package, found, name = model.name.rpartition(".models.")
        return (package.rpartition(".")[2], name) if found and package.startswith("django.contrib.") else None
    if not isinstance(model, Class):
        return None
    stated = reader.text(reader.member(reader.member((model,), "Meta"), "app_label"))
    label = stated or _label_of_application(reader, model.symbol.unit.path)
    return (label, model.symbol.symbol.name) if label else None


def _label_of_application(reader: Reader, path: str) -> str | None:
    folder, found, _ = path.replace("/models.py", "/models/").rpartition("/models/")
    if not found:
        return None
    linker = reader.linker
    if apps := linker.unit(f"{folder}/apps.py"):
        for name in linker.member_names(linker.symbol_at(apps, 0)):
            configs = tuple(each for each in reader.member((Module(apps),), name) if isinstance(each, Class))
            if label := reader.text(reader.member(configs, "label")):
                return label
    return folder.rpartition("/")[2]
