"""Two web applications in which most edits change the routes that other files declare."""

ROUTERS = "from fastapi import APIRouter\nfrom paths import PETS\n"
EXPRESS = 'const express = require("express");\n'

FILES = {
    "paths.py": ['PETS: str = "/pets"\n', 'PETS: str = "/animals"\n', "def PETS(): ...\n"],
    "routers.py": [
        ROUTERS + "a = APIRouter(prefix=PETS)\nb = APIRouter(prefix=PETS)\n",
        ROUTERS + "b = APIRouter(prefix=PETS)\na = APIRouter(prefix=PETS)\n",
        ROUTERS
        + "def make() -> APIRouter:\n    return APIRouter()\na = make()\nb = APIRouter()\na.include_router(b)\n",
        "a = b = None\n",
    ],
    "views.py": [
        "from routers import a, b\n@a.get('/one')\ndef one(): ...\n@b.get('/two')\ndef two():\n    one()\n",
        "\n\nfrom routers import a\ndef add(app):\n    @app.put('/late')\n    def late(): ...\n",
    ],
    "main.py": [
        "from fastapi import FastAPI\nimport routers, views\napp = FastAPI()\n"
        "app.include_router(routers.a, prefix='/a')\napp.include_router(routers.b, prefix='/b')\nviews.add(app)\n",
        "from fastapi import FastAPI\nfrom routers import b\napp = FastAPI()\napp.include_router(b, prefix='/v2')\n",
        "import views\nviews.one()\n",
    ],
    "web/app.js": [
        EXPRESS + "const app = module.exports = express();\napp.use('/x', require('./router'));\n",
        EXPRESS + "const other = express();\nconst app = module.exports = express();\nother.use('/y', app);\n",
        "module.exports = new Map();\n",
    ],
    "web/router.js": [
        EXPRESS + "module.exports = express.Router().get('/:id', require('./show'));\n",
        "require('./app').post('/direct', require('./show'));\n",
    ],
    "web/show.js": ["module.exports = function show() {};\n", "function other() {}\nmodule.exports = other;\n", ""],
}
