"""The project that the manual's examples are about."""

from support.daemon import write_files
from support.repository import commit, edit

_FILES = {
    "src/__init__.py": "",
    "src/users.py": '''\
import hashlib


class Session:
    """What a user who has signed in carries."""

    def __init__(self, user):
        self.user = user


class Users:
    def __init__(self):
        self.by_name = {}

    def add(self, name, password):
        self.by_name[name] = digest(password)

    def find(self, name):
        return self.by_name.get(name)


def get_user(users: Users, name):
    return users.find(name)


def digest(password):
    return hashlib.sha256(password.encode()).hexdigest()


def check_password(stored, password):
    """Say whether a password is the one that was stored."""
    return stored == digest(password)


def sign_in(users: Users, name, password):
    if check_password(get_user(users, name), password):
        return Session(name)
    return None


def handle_request(form):
    return sign_in(Users(), form["name"], form["password"])
''',
    "src/users/avatar.ts": "export function retryUpload(timeout: number) {}\n",
    "src/tax.py": "def rate(region):\n    return 0.2\n",
    "src/pay.py": 'from src import tax\n\n\ndef total(net):\n    return net * (1 + tax.rate("eu"))\n',
    "src/postage.py": '''\
def quote_postage(parcel):
    """Work out the postage of a parcel from its weight."""
    return rounded(parcel.weight * 3)


def rounded(price):
    return round(price, 2)


def accept(parcel):
    parcel.price = quote_postage(parcel)
''',
    "src/stores.py": """\
class Store:
    def save(self, order): ...


class Disk(Store):
    def save(self, order):
        write_row(order)


def write_row(record):
    print(record)
""",
    "src/cart.py": """\
from src.stores import Store


def checkout(order, store: Store):
    if order.items:
        store.save(order)
""",
    "src/models.py": """\
from django.db import models


class Order(models.Model):
    def cancel(self):
        self.save()
""",
    "src/orders.py": """\
from abc import ABC, abstractmethod

import requests

from src.models import Order


class Gateway(ABC):
    @abstractmethod
    def refund(self, order): ...


class Bank(Gateway):
    def refund(self, order):
        requests.post("https://bank.example/refunds")


class OrderService:
    gateway: Gateway

    def withdraw(self, order: Order):
        order.cancel()
        self.gateway.refund(order)
""",
    "src/views.py": """\
from django.contrib.auth.decorators import login_required

from src.models import Order
from src.orders import OrderService


@login_required
def show_order(request, id):
    return Order.objects.get(id=id)


@login_required
def cancel_order(request, id):
    order = Order.objects.get(id=id)
    if request.user.may_cancel:
        OrderService().withdraw(order)
""",
    "src/settings.py": 'ROOT_URLCONF = "src.urls"\n',
    "src/urls.py": """\
from django.urls import path

from src import views

urlpatterns = [
    path("api/orders/<int:id>", views.show_order),
    path("api/orders/<int:id>/cancel", views.cancel_order),
]
""",
    "tests/test_pay.py": "from src.pay import total\n\n\ndef test_total():\n    assert total(10) == 12\n",
    ".gitignore": "build/\n",
    "build/schema.py": "",
}


def make_shop(root):
    """Write it as a repository with one uncommitted edit, which breaks a call."""
    commit(write_files(root, _FILES))
    edit(root, {"src/tax.py": ("region", "region, year")})
    return root
