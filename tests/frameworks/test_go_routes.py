from support.markers import split_files

MODULE = "=== go.mod\nmodule example.com/app\n"


def test_gin(routes_of):
    files = split_files(
        MODULE
        + """
=== main.go
package main
import (
    "os"
    "example.com/app/pets"
    "github.com/gin-gonic/gin"
)
type Module interface{ Register(g *gin.RouterGroup) }
type Server struct{ admin *gin.RouterGroup }
type Cache struct{}
func (Cache) GET(key string, f func(*gin.Context)) {}
func ping(c *gin.Context) {}
func logged(c *gin.Context) {}
func auth() gin.HandlerFunc { return nil }
func index() gin.HandlerFunc { return func(c *gin.Context) {} }
func guard(r *gin.Engine) { r.Use(logged) }
func (s *Server) routes() { s.admin.DELETE("/all", ping) }
func start(s *Server, module Module) {
    r := gin.New()
    r.GET("/early", ping)
    guard(r)
    r.Any("/files/*name", index())
    r.Group(os.Getenv("BASE")).Handle("PUT", "/x", auth(), ping)
    s.admin = r.Group("/admin", auth())
    module.Register(r.Group(pets.Base + pets.Version))
    Cache{}.GET("/no", ping)
}
func lost(g *gin.RouterGroup) { g.GET("/lost", ping) }
=== pets/pets.go
package pets
import "github.com/gin-gonic/gin"
const Base, Version = "/api", "/v1"
type Pets struct{}
func (p Pets) Register(g *gin.RouterGroup) { g.GET("/pets/:id", p.show) }
func (p Pets) show(c *gin.Context) {}
"""
    )
    assert routes_of(files) == {
        "GET /early ping",
        "ANY /files/{name} index logged",
        "PUT /{?}/x ping logged auth",
        "DELETE /admin/all ping logged auth",
        "GET /api/v1/pets/{id} Pets.show logged",
        "GET /{?}/lost ping",
    }


def test_chi_and_a_mux_around_it(routes_of):
    files = split_files(
        MODULE
        + """
=== main.go
package main
import (
    "net/http"
    "github.com/go-chi/chi/v5"
)
type Server struct{ *chi.Mux }
func show(w http.ResponseWriter, r *http.Request) { r.Header.Get("/no") }
func auth(next http.Handler) http.Handler { return next }
func pets() (http.Handler, error) {
    r := chi.NewRouter()
    r.With(auth).Get("/{id:[0-9]+}", show)
    return r, nil
}
func more(r chi.Router) { r.Method(http.MethodPut, "/put", auth(http.HandlerFunc(show))) }
func main() {
    r := chi.NewRouter()
    child, _ := pets()
    r.Mount("/cats", child)
    r.Route("/v2", func(r chi.Router) {
        r.Group(func(r chi.Router) { r.Use(auth); more(r) })
        r.Mount("/dogs", child)
    })
    s := Server{Mux: r}
    s.Post("/embedded", show)
    http.Handle("/api/", http.StripPrefix("/api", r))
    http.Get("/no")
}
"""
    )
    assert routes_of(files) == {
        "GET /api/cats/{id} show auth",
        "GET /api/v2/dogs/{id} show auth",
        "PUT /api/v2/put show auth auth",
        "POST /api/embedded show",
        "ANY /api/ -",
    }


def test_gorilla(routes_of):
    files = split_files(
        MODULE
        + """
=== main.go
package main
import (
    "net/http"
    "github.com/gorilla/mux"
)
type Files struct{}
func (Files) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
func show(w http.ResponseWriter, r *http.Request) {}
func auth(next http.Handler) http.Handler { return next }
func chain(h http.HandlerFunc, more ...func(http.Handler) http.Handler) http.Handler { return h }
func main() {
    var r *mux.Router
    r = mux.NewRouter().StrictSlash(true)
    api := r.PathPrefix("/api").Subrouter()
    api.Methods("GET", http.MethodHead).Path("/a").HandlerFunc(show)
    api.Methods("POST").Subrouter().HandleFunc("/b", show)
    api.Use(auth)
    r.Handle("/c", chain(show, auth)).Name("c").Methods("PUT")
    r.PathPrefix("/static/").Handler(Files{})
}
"""
    )
    assert routes_of(files) == {
        "GET /api/a show auth",
        "HEAD /api/a show auth",
        "POST /api/b show auth",
        "PUT /c show auth",
        "ANY /static/{rest} Files.ServeHTTP",
    }


def test_net_http(routes_of):
    files = split_files(
        MODULE
        + """
=== main.go
package main
import "net/http"
type Server struct{ mux *http.ServeMux }
type Bus struct{}
func (Bus) HandleFunc(topic string, f http.HandlerFunc) {}
func show(w http.ResponseWriter, r *http.Request) {}
func auth(next http.Handler) http.Handler { return next }
func logged(next http.Handler) http.Handler { return next }
func api() http.Handler {
    s := &Server{}
    inner := http.NewServeMux()
    s.mux = inner
    return auth(inner)
}
func main() {
    root := http.NewServeMux()
    root.HandleFunc("GET example.com/{$}", show)
    root.Handle("/v1/", http.StripPrefix("/v1", api()))
    http.HandleFunc("/default", show)
    Bus{}.HandleFunc("/no", show)
    http.ListenAndServe(":80", logged(root))
}
=== routes.go
package main
func (s *Server) routes() { s.mux.HandleFunc("DELETE /files/{path...}", show) }
"""
    )
    assert routes_of(files) == {
        "GET / show logged",
        "DELETE /v1/files/{path} show logged auth",
        "ANY /default show",
    }
