"""Web applications in Go, Rust, Java, C#, PHP and Ruby, in which most edits change other files' routes."""

GIN = 'package main\nimport "github.com/gin-gonic/gin"\n'
AXUM = "use axum::{routing::get, Router};\n"
SPRING = "import org.springframework.web.bind.annotation.*;\n"
PHP = "<?php\nnamespace App\\Http\\Controllers;\n"

FILES = {
    "go/main.go": [
        GIN + "func main() { r := engine(); r.Use(show); add(r.Group(base)) }\n",
        GIN + 'func main() { add(engine().Group("/other")); engine().GET("/x", show) }\n',
    ],
    "go/engine.go": [
        GIN + 'const base = "/a"\nfunc engine() *gin.Engine { return gin.New() }\n',
        GIN + 'const base = "/b"\nfunc engine() *gin.Engine { gin.New(); r := gin.New(); r.Use(show); return r }\n',
    ],
    "go/pets.go": [
        GIN + 'func show(c *gin.Context) {}\nfunc add(g *gin.RouterGroup) { g.GET("/pets", show) }\n',
        GIN + 'func add(n int, g *gin.RouterGroup) { g.PUT("/pets", show) }\n',
    ],
    "Cargo.toml": ['[package]\nname = "app"\nedition = "2021"\n[dependencies]\naxum = "1"\n'],
    "src/main.rs": [
        AXUM + 'mod pets;\nfn app() -> Router { Router::new().nest("/api", pets::router()) }\n',
        AXUM + 'mod pets;\nfn app() -> Router { pets::router().route("/x", get(pets::show)) }\n',
    ],
    "src/pets.rs": [
        AXUM + 'pub fn show() {}\npub fn router() -> Router { Router::new().route("/pets", get(show)) }\n',
        AXUM + 'pub fn router() -> Router { let a = Router::new(); Router::new().nest("/n", a.route("/", get(x))) }\n',
    ],
    "src/main/resources/application.properties": ["server.servlet.context-path=/a\n", "x=1\n"],
    "src/main/java/Pets.java": [SPRING + "@RestController class Pets extends Base { public void show() {} }\n"],
    "src/main/java/Base.java": [
        SPRING + 'class Base { @GetMapping("/a") public void show() {} }\n',
        SPRING + '@RequestMapping("/b") class Base { @PutMapping public void show() {} @GetMapping void x() {} }\n',
    ],
    "cs/Program.cs": ['var app = WebApplication.Create();\napp.MapGroup("/a").MapPets().MapGet("/more", () => 1);\n'],
    "cs/Pets.cs": [
        'static class Pets { public static RouteGroupBuilder MapPets(this RouteGroupBuilder g) => g.MapGroup("p"); }\n',
        "static class Pets { public static RouteGroupBuilder MapPets(this RouteGroupBuilder g) => g; }\n",
    ],
    "routes/api.php": ["<?php\nRoute::apiResource('pets', 'Pets');\n", "<?php\nRoute::get('x', 'Pets@index');\n"],
    "app/Pets.php": [
        PHP + "class Pets { function index() {} }\n",
        PHP + "class Pets { function __construct() { $this->middleware('a'); } function show() {} }\n",
    ],
    "config/routes.rb": [
        "Rails.application.routes.draw do\n  namespace :admin do\n    draw :pets\n  end\nend\n",
        "Rails.application.routes.draw do\n  scope 'v1' do\n    draw :pets\n  end\nend\n",
        "Rails.application.routes.draw do\nend\n",
    ],
    "config/routes/pets.rb": ["resources :pets\n", "get 'pets/index'\n"],
    "app/pets_controller.rb": [
        "class PetsController\n  before_action :a\n  def index; end\nend\n",
        "class Admin::PetsController\n  def show; end\nend\n",
    ],
}
