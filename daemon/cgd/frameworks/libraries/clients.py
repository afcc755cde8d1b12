"""Outside functions that make a client, so that the calls on it have names that `frameworks.effects` knows."""

from collections.abc import Mapping
from typing import ClassVar

from cgd.facts import Call
from cgd.frameworks import orm
from cgd.semantics.library import Library
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import External, Unit, Values

_ENTERING = ("__enter__", "__aenter__")


def _own(names: str) -> dict[str, str]:
    """Types that are called to make an instance, and functions whose results go by their name."""
    return {name: name for name in names.split()}


class Clients(Library):
    made: ClassVar[Mapping[str, str]]
    """The name of each maker's result."""

    def __init__(self) -> None:
        self.names = tuple(self.made)

    def called(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Values | None:
        return (External(self.made[callee.name], 1),) if callee.depth != 1 else None


class PythonClients(Clients):
    family = "python"
    made: ClassVar = {
        **_own("requests.Session httpx.Client httpx.AsyncClient aiohttp.ClientSession smtplib.SMTP smtplib.SMTP_SSL"),
        **_own("redis.Redis redis.asyncio.Redis celery.Celery rq.Queue flask_mail.Mail pathlib.Path pycurl.Curl"),
        **_own("django.core.mail.EmailMessage django.core.mail.EmailMultiAlternatives kafka.KafkaProducer"),
        **_own("django.db.connection.cursor sqlite3.connect"),
        **dict.fromkeys(("redis.from_url", "redis.Redis.from_url", "redis.StrictRedis"), "redis.Redis"),
        "requests.session": "requests.Session",
    }

    def __init__(self) -> None:
        self.names = (*self.made, *(f"{each}.{name}" for each in self.made.values() for name in _ENTERING))

    def called(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Values | None:
        owner, _, name = callee.name.rpartition(".")
        if name not in _ENTERING:
            return super().called(resolver, unit, callee, call)
        entered: Values = (External(owner, 1),)
        return entered if name == "__enter__" else orm.builtin(resolver, unit, "Awaitable", entered)


class JavaScriptClients(Clients):
    family = "javascript"
    made: ClassVar = {
        "axios.create": "axios.AxiosInstance",
        "nodemailer.createTransport": "nodemailer.Transporter",
        "redis.createClient": "redis.RedisClientType",
    }


class RubyClients(Clients):
    family = "ruby"
    made = _own("Rails.cache")


class PhpClients(Clients):
    family = "php"
    made: ClassVar = {
        **{f"Http.{name}": "Http" for name in ("withHeaders", "withToken", "withBasicAuth", "timeout", "retry")},
        **{f"Http.{name}": "Http" for name in ("asForm", "asJson", "acceptJson", "baseUrl", "withOptions")},
        **{f"Mail.{name}": "Mail" for name in ("to", "cc", "bcc", "mailer", "locale")},
        **{f"Cache.{name}": "Cache" for name in ("store", "tags")},
        "Storage.disk": "Storage",
    }


LIBRARIES = [PythonClients(), JavaScriptClients(), RubyClients(), PhpClients()]
