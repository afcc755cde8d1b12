"""Each project's routes are compared whole, so a look-alike that became a route fails."""

from cgd.frameworks.shapes.blocks import nested_calls
from cgd.languages import language_named


def test_express(routes_of):
    assert routes_of(
        {
            "app.ts": """
import express, { Express } from "express";
import axios from "axios";
import { make, Pets } from "./parts";
import attach from "./attach";
const app: Express = express();
function auth() {}
function open() {}
app.get("/open", open);
app.use("/v1", auth);
[{ at: "/v1", router: make() }, { at: "/v2", router: new Pets().router }].forEach((x) => app.use(x.at, x.router));
app.post(process.env.HOOK + "/in", (req, res) => {});
attach(app);
app.get("env");
axios.post("/users", open);
new Map().get("/key", open);
""",
            "parts.ts": """
import { Router } from "express";
import wrap from "wrap";
function show() {}
export function make(): Router {
  const router = Router();
  router.route("/:id(\\\\d+)").get(wrap(show)).put([wrap()], show);
  return router;
}
export class Pets {
  router: Router = Router();
  constructor() { this.router.all(["/a", "/b/*"], this.list); }
  list() {}
}
""",
            "attach.js": "function late() {}\nmodule.exports = (server) => { server.delete('/late', late); };\n",
            "cache.js": "module.exports = (cache) => { cache.get('/key', () => {}); };\n",
        }
    ) == {
        "GET /open open",
        "GET /v1/{id} show auth wrap",
        "PUT /v1/{id} show auth wrap",
        "ANY /v2/a Pets.list",
        "ANY /v2/b/{rest} Pets.list",
        "POST /{?}/in -",
        "DELETE /late late",
    }


def test_nestjs(routes_of):
    assert routes_of(
        {
            "main.ts": """
import { NestFactory } from "@nestjs/core";
import { VersioningType } from "@nestjs/common";
import { App } from "./app";
const app = await NestFactory.create<any>(App);
app.setGlobalPrefix("api", { exclude: ["cats/health"] });
app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
""",
            "app.ts": """
import { Controller, Get, Module, Post, UseGuards, Version, forwardRef, VERSION_NEUTRAL } from "@nestjs/common";
import { APP_GUARD, RouterModule } from "@nestjs/core";
class Log {} class Everywhere {} class Roles {}
class Base { @Post() create() {} }
@Controller("cats") class Cats extends Base {
  @Get(":id") @UseGuards(Roles) @Version("2") one() {}
  @Get("health") @Version(VERSION_NEUTRAL) health() {}
}
@Controller() class Stats { @Get("daily") daily() {} }
@Controller("lost") class Lost { @Get() all() {} }
@Module({ controllers: [Stats] }) class Admin {}
@Module({
  imports: [forwardRef(() => Admin),
    RouterModule.register([{ path: "in", children: [{ path: "admin", module: Admin }] }])],
  controllers: [Cats],
  providers: [{ provide: APP_GUARD, useClass: Everywhere }],
})
export class App { configure(consumer) { consumer.apply(Log).forRoutes(Stats); } }
""",
        }
    ) == {
        "POST /api/v1/cats Base.create Everywhere",
        "GET /api/v2/cats/{id} Cats.one Everywhere Roles",
        "GET /cats/health Cats.health Everywhere",
        "GET /api/v1/in/admin/daily Stats.daily Log Everywhere",
        "GET /{?}/lost Lost.all",
    }


def test_files_as_routes(routes_of):
    page = "export default function Page() {}\n"
    assert routes_of(
        {
            "web/package.json": '{"dependencies": {"next": "15"}}',
            "web/next.config.js": 'module.exports = plugin({ basePath: "/shop" });\n',
            "web/src/app/(site)/[...slug]/page.tsx": page,
            "web/src/app/_private/page.tsx": page,
            "web/src/app/api/route.ts": "function both() {}\nexport { both as GET, both as PUT };\n",
            "web/src/app/robots.ts": page,
            "web/pages/_app.tsx": page,
            "web/pages/blog/index.tsx": page,
            "web/pages/api/[id].ts": page,
            "plain/pages/home.tsx": page,
            "kit/package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}',
            "kit/src/routes/[[lang]]/+page.svelte": "<p>hi</p>\n",
            "kit/src/routes/[[lang]]/+page.server.ts": "export function load() {}\n"
            "export const actions = { async save() {} } satisfies Actions;\n",
            "kit/src/routes/x/[id=int]/+server.ts": "export const POST = async () => {};\n",
        }
    ) == {
        "GET /shop/{slug} Page",
        "GET /shop/robots.txt Page",
        "GET /shop/api both",
        "PUT /shop/api both",
        "GET /shop/blog Page",
        "ANY /shop/api/{id} Page",
        "GET /{lang} kit/src/routes/[[lang]]/+page.svelte load",
        "POST /{lang} actions.save",
        "POST /x/{id} POST",
    }


def test_react_router(routes_of):
    assert routes_of(
        {
            "table.tsx": """
import { Guard, Home, User } from "./pages";
export const users: RouteObject[] = [{ index: true, Component: Home },
  { path: ":id", element: <Guard><User /></Guard> }];
export const later = [{ path: "/later", lazy: () => import("./later") }];
export const menu = [{ path: "/not-a-route", element: <Home /> }];
""",
            "later.tsx": "export function Component() {}\n",
            "pages.tsx": """
import { Route, Routes } from "react-router-dom";
export function Guard() {} export function Home() {} export function User() {}
export function Admin() {
  return <Routes>{["a", "b"].map((name) => <Route path={name} element={<User />} />)}</Routes>;
}
""",
            "main.tsx": """
import { createBrowserRouter } from "react-router-dom";
import { later, users } from "./table";
import { Admin } from "./pages";
createBrowserRouter([{ path: "/users", children: users }, ...later,
  { path: "/admin/*", element: <Admin /> }], { basename: "/ui" });
""",
        }
    ) == {
        "GET /ui/later Component",
        "GET /ui/users Home",
        "GET /ui/users/{id} User Guard",
        "GET /ui/admin/{rest} Admin",
        "GET /ui/admin/a User",
        "GET /ui/admin/b User",
    }


def test_calls_nest_by_their_blocks():
    facts = language_named("javascript").extract(b"a(() => {\n b(() => {\n c()\n })\n d()\n})\ne()\n")

    def outline(calls):
        return {facts.calls[each.call].callee.name: outline(each.inside) for each in calls}

    assert outline(nested_calls(facts)) == {"a": {"b": {"c": {}}, "d": {}}, "e": {}}
