"""A Python project in which most edits change where other files' calls lead."""

FILES = {
    "pyproject.toml": [
        '[project]\nname = "shop"\n',
        '[project]\nname = "shop"\n[tool.setuptools.packages.find]\nwhere = ["lib"]\n',
        "[project\n",
    ],
    "lib/money.py": [
        "def rounded(amount): ...\n",
        "from shop.tax import rate as rounded\n",
        "class rounded: ...\n",
    ],
    "src/shop/__init__.py": [
        "from .store import Store, open_store\n",
        "from .store import *\nfrom .tax import *\n",
        "from .backends.disk import Disk as Store\nfrom .store import open_store\n",
        "",
    ],
    "src/shop/base.py": [
        "class Base:\n    def save(self): ...\n    def load(self): ...\n",
        "class Root:\n    def save(self): ...\nclass Base(Root):\n    def load(self):\n        self.save()\n",
        "from .store import Store\nclass Base(Store): ...\n",
        "class Base:\n    def load(self):\n        return self\n    def broken(:\n",
    ],
    "src/shop/store.py": [
        "from .base import Base\nclass Store(Base):\n    def find(self): ...\ndef open_store():\n    return Store()\n",
        "from .base import Base\nfrom .backends import default\n"
        "class Store(Base):\n    def save(self):\n        super().save()\ndef open_store():\n    return default()\n",
        "\n\nfrom .base import Base\n__all__ = ['Store']\nclass Store: ...\ndef open_store() -> 'Base': ...\n",
    ],
    "src/shop/tax.py": [
        "from money import rounded\ndef rate(region):\n    return rounded(region)\n",
        "def rate(region): ...\ndef rate(region, year): ...\ndef open_store(): ...\n",
        "from shop import open_store\ndef rate(region):\n    return open_store()\n",
    ],
    "src/shop/backends/__init__.py": [
        "from .disk import Disk\ndef default():\n    return Disk()\n",
        "from .memory import Memory\ndef default():\n    return Memory()\n",
        "from ..store import open_store\ndef default():\n    return open_store()\n",
    ],
    "src/shop/backends/disk.py": [
        "from ..base import Base\nclass Disk(Base):\n    def save(self): ...\n",
        "from .memory import Memory\nclass Disk(Memory): ...\n",
        "from .memory import Memory as Disk\n",
    ],
    "src/shop/backends/memory.py": [
        "from ..base import Base\nclass Memory(Base):\n    def load(self): ...\n",
        "class Memory:\n    def save(self): ...\n    def find(self):\n        return Memory()\n",
    ],
    "app/main.py": [
        "import shop\nfrom shop.tax import rate\n"
        "def main():\n    shop.open_store().save()\n    shop.Store().load()\n    rate(1).find()\n",
        "from shop import *\nfrom money import rounded\nstore = open_store()\nstore.find().save()\nrounded(rate(2))\n",
    ],
    "tests/test_store.py": [
        "from shop import Store\ndef test_save(store: Store):\n    store.save()\n    store.load().load()\n",
        "from app.main import main, store\ndef test_main():\n    main()\n    store.save()\n",
    ],
}
