from support.markers import split_files


def crate(dependency, text):
    manifest = f'[package]\nname = "app"\nedition = "2021"\n[dependencies]\n{dependency} = "1"\n'
    return {"Cargo.toml": manifest} | split_files(text)


def test_axum(routes_of):
    files = crate(
        "axum",
        """
=== src/main.rs
mod pets;
use axum::{middleware, routing::{get, post}, Router};
const API: &str = "/api";
struct Map;
impl Map { fn route(self, path: &str, to: u8) {} }
async fn auth() {}
async fn outer() {}
async fn ping() {}
async fn serve() {
    let mut app: Router = api().await.unwrap().layer(middleware::from_fn(outer));
    app = app.route("/late", get(ping).layer(middleware::from_fn(auth)).post(|| async {}));
    Map.route("/no", 1);
}
async fn api() -> Result<Router, ()> {
    let router = Router::new().nest(API, pets::router()).nest("/old", pets::router());
    Ok(more(router))
}
fn more(router: Router) -> Router { router.route("/more/*rest", post(ping)) }
=== src/pets.rs
use axum::routing::*;
async fn show() {}
pub fn router() -> Router {
    Router::new()
        .route("/pets/:id", get(show))
        .route_layer(axum::middleware::from_fn(crate::auth))
        .route("/open", any(show))
}
""",
    )
    assert routes_of(files) == {
        "GET /api/pets/{id} show outer auth",
        "GET /old/pets/{id} show outer auth",
        "ANY /api/open show outer",
        "ANY /old/open show outer",
        "POST /more/{rest} ping outer",
        "GET /late ping auth",
        "POST /late -",
    }


def test_actix(routes_of):
    files = crate(
        "actix-web",
        """
=== src/main.rs
mod pets;
use actix_web::{middleware::Logger, web, App};
struct Auth;
fn main() {
    App::new().wrap(Auth).wrap(Logger::default()).service(
        web::scope("/api").configure(pets::configure).configure(|cfg| { cfg.route("/a", web::put().to(pets::add)); }),
    );
}
=== src/pets.rs
use actix_web::{get, route, web};
#[route("/both", method = "GET", method = "HEAD")]
async fn both() {}
#[get("/lost")]
async fn lost() {}
#[other::post("/no")]
async fn no() {}
pub async fn add() {}
pub fn configure(cfg: &mut web::ServiceConfig) {
    cfg.service(both);
    cfg.service(web::resource("/pets/{id}").route(web::post().to(add))).service(web::resource("/any").to(add));
}
""",
    )
    assert routes_of(files) == {
        "PUT /api/a add Logger Auth",
        "GET /api/both both Logger Auth",
        "HEAD /api/both both Logger Auth",
        "POST /api/pets/{id} add Logger Auth",
        "ANY /api/any add Logger Auth",
        "GET /{?}/lost lost",
    }


def test_rocket(routes_of):
    files = crate(
        "rocket",
        """
=== src/main.rs
#[macro_use] extern crate rocket;
mod pets;
fn main() {
    rocket::build().mount("/a", pets::all()).mount("/b", routes![pets::show]);
    disk.mount("/mnt", pets::show);
}
=== src/pets.rs
struct User;
#[get("/<id>/<rest..>?<page>", rank = 2)]
pub fn show(id: u8, rest: String, page: u8, user: Option<User>, db: &State<Db>) {}
#[post("/", data = "<body>")]
fn add(body: String) {}
pub fn all() -> Vec<Route> {
    let mut found = routes![show];
    found.append(&mut routes![add]);
    found
}
""",
    )
    assert routes_of(files) == {"GET /a/{id}/{rest} show User", "GET /b/{id}/{rest} show User", "POST /a add"}


def test_routers_that_nest_each_other_and_half_typed_calls_end(routes_of):
    source = """
use axum::{routing::get, Router};
fn show() {}
fn a() -> Router { Router::new().nest("/b", b()).route("/x", get(show)) }
fn b() -> Router { Router::new().nest("/a", a()).route().layer().merge().route("/y", get(missing)) }
"""
    assert routes_of(crate("axum", "=== src/main.rs" + source)) == {"GET /x show", "GET /b/y -"}
