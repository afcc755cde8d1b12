"""Each project's routes are compared whole, so a look-alike that became a route fails."""


def test_django(routes_of):
    assert routes_of(
        {
            "site_/settings.py": 'ROOT_URLCONF = "site_.urls"\n',
            "site_/urls.py": """
from django.contrib import admin
from django.urls import include, path, re_path
from rest_framework.routers import DefaultRouter
from shop import views
from shop.urls import extra
API = "api/"
router = DefaultRouter()
router.register("orders", views.Orders)
urlpatterns = [path("a/", include("shop.urls")), path("b/", include((extra, "shop")))] + [
    path("admin/", admin.other_site.urls)]
urlpatterns += [path(API + "v1/", include(router.urls))]
urlpatterns.append(re_path(r"^old/(?P<year>[0-9]{4})/(?:all/)?x\\.html$", missing))
""",
            "shop/urls.py": """
from django.contrib.auth.decorators import login_required
from django.urls import path
from . import views
extra = [path("<int:pk>/", views.show)]
urlpatterns = [*extra, path("cart/", login_required(views.Cart.as_view()))]
""",
            "loose/urls.py": "from django.urls import path\nfrom shop.views import show\n"
            "urlpatterns = [path('x', show)]\n",
            "shop/views.py": """
from django.views import View
from django.views.decorators.http import require_POST
from rest_framework import viewsets
from rest_framework.decorators import action
@require_POST
def show(request, pk): ...
class Cart(View):
    def get(self, request): ...
class Orders(viewsets.ReadOnlyModelViewSet):
    lookup_field = "code"
    def list(self, request): ...
    @action(detail=True, methods=["post"])
    def cancel(self, request): ...
""",
            "other.py": "from os import path\nurlpatterns = [path('no/', print)]\n",
        }
    ) == {
        "POST /a/{pk}/ show",
        "POST /b/{pk}/ show",
        "GET /a/cart/ Cart.get login_required",
        "ANY /admin/{?} -",
        "GET /api/v1/orders/ Orders.list",
        "GET /api/v1/orders/{code}/ Orders",
        "POST /api/v1/orders/{code}/cancel/ Orders.cancel",
        "ANY /old/{year}/all/x.html -",
        "POST /{?}/x show",
    }


def test_djangos_admin_site(routes_of):
    found = routes_of(
        {
            "site_/settings.py": 'ROOT_URLCONF = "site_.urls"\nAUTH_USER_MODEL = "store.Buyer"\n',
            "site_/urls.py": "from django.contrib import admin\nfrom django.urls import path\n"
            "urlpatterns = [path('staff/', admin.site.urls)]\n",
            "shop/apps.py": "class Config:\n    label = 'store'\n",
            "shop/models.py": "class Buyer: ...\nclass Hidden: ...\n"
            "class Tag:\n    class Meta:\n        app_label = 'tags'\n",
            "blog/models/post.py": "class Post: ...\n",
            "shop/admin.py": """
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from blog.models.post import Post
from .models import Buyer, Hidden, Tag
@admin.register(Buyer)
class BuyerAdmin(UserAdmin):
    def add_view(self, request): ...
admin.site.register([Post, Tag])
private = admin.AdminSite()
private.register(Hidden)
@admin.register(Hidden, site=private)
class HiddenAdmin(admin.ModelAdmin): ...
""",
        }
    )
    assert {each for each in found if "/add/" in each or "/password/" in each} == {
        "ANY /staff/auth/group/add/ -",
        "ANY /staff/blog/post/add/ -",
        "ANY /staff/tags/tag/add/ -",
        "ANY /staff/store/buyer/add/ BuyerAdmin.add_view",
        "ANY /staff/store/buyer/{id}/password/ BuyerAdmin",
    }
    assert {"ANY /staff/login/ -", "ANY /staff/{url} -"} < found
    assert len(found) == 10 + 4 * 6 + 1


def test_flask(routes_of):
    assert routes_of(
        {
            "app.py": """
import os
from flask import Blueprint, Flask
from flask.views import MethodView
from parts import bp, attach
class Item(MethodView):
    def get(self): ...
    def delete(self): ...
def make() -> Blueprint:
    made = Blueprint("made", __name__)
    made.add_url_rule("/item/<int:id>", view_func=Item.as_view("item"))
    return made
def create_app():
    app = Flask(__name__)
    app.register_blueprint(bp)
    app.register_blueprint(bp, url_prefix="/other")
    app.register_blueprint(make(), url_prefix=os.environ["AT"])
    app.add_url_rule("/open", view_func=make, methods=os.environ["VERBS"].split())
    attach(app)
    return app
""",
            "parts.py": """
from flask import Blueprint
bp: Blueprint = Blueprint("bp", __name__, url_prefix="/own")
@bp.before_request
def check(): ...
def attach(target):
    @target.route("/late", methods=["PUT"])
    def late(): ...
def never(target):
    @target.route("/never")
    def nothing(): ...
""",
            "views.py": """
from parts import bp
from auth import needs_login, api
@bp.get("/")
@needs_login
def home():
    api.post("/users")
""",
        }
    ) == {
        "GET /own/ home check needs_login",
        "GET /other/ home check needs_login",
        "ANY /open make",
        "PUT /late attach.late",
        "GET /{?}/item/{id} Item.get",
        "DELETE /{?}/item/{id} Item.delete",
    }


def test_fastapi(routes_of):
    assert routes_of(
        {
            "config.py": 'class Settings:\n    API: str = "/api"\nsettings = Settings()\n',
            "deps.py": "from typing import Annotated\nfrom fastapi import Depends\ndef user(): ...\n"
            "User = Annotated[str, Depends(user)]\n",
            "main.py": """
from typing import Annotated
from fastapi import APIRouter, Depends, FastAPI
from config import settings
from deps import User
def outer(): ...
def db(): ...
def page(): ...
app, sub = FastAPI(), FastAPI()
a = APIRouter(prefix="/a")
b = APIRouter(prefix="/b")
a.include_router(b)
b.include_router(a)
@b.get("/{name:path}")
def read(who: User, at: Annotated[int, Depends(page)], session=Depends(db)): ...
sub.include_router(a, prefix=f"{settings.API}/v1", dependencies=[Depends(outer)])
app.mount("/sub", sub)
""",
        }
    ) == {"GET /sub/api/v1/a/b/{name} read outer user page db"}
