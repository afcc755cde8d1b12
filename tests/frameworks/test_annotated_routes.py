from support.markers import split_files


def test_spring(routes_of):
    files = split_files("""
=== src/main/resources/application.yml
server:
  servlet:
    context-path: /shop
api:
  base: "/v1"
=== src/main/java/a/Pets.java
package a;
import org.springframework.web.bind.annotation.*;
@RestController @interface Api {}
interface Paths { String PETS = "/pets"; }
interface PetsApi { @GetMapping("/{id:\\\\d+}") void show(int id); }
abstract class Base { @DeleteMapping("/*/all") public void clear() {} }
@Api @RequestMapping("${api.base}" + Paths.PETS) @Secured("USER")
class Pets extends Base implements PetsApi {
    @Override public void show(int id) {}
    @PreAuthorize("isAdmin()") @RequestMapping(path = {"/a", "${b}"}, method = RequestMethod.PUT)
    public void show(String name) {}
}
@FeignClient("x") interface Client { @GetMapping("/no") void no(); }
@Service class Service { @GetMapping("/no") void no() {} }
=== src/main/kotlin/a/Owners.kt
package a
import org.springframework.web.bind.annotation.*
const val ROOT = "/owners"
const val ONE = ROOT + "/one"

@RestController
@RequestMapping("$ROOT/x")
class Owners {
    @RequestMapping(value = [ONE], method = arrayOf(RequestMethod.POST))
    fun add() = 1

    @GetMapping
    fun all() {}
}
""")
    assert routes_of(files) == {
        "GET /shop/v1/pets/{id} Pets.show Secured(USER)",
        "DELETE /shop/v1/pets/{any}/all Base.clear Secured(USER)",
        "PUT /shop/v1/pets/a Pets.show~2 PreAuthorize(isAdmin())",
        "PUT /shop/v1/pets/{?} Pets.show~2 PreAuthorize(isAdmin())",
        "POST /shop/owners/x/owners/one Owners.add",
        "GET /shop/owners/x Owners.all",
    }


def test_aspnet(routes_of):
    files = split_files("""
=== Shop.csproj
<Project Sdk="Microsoft.NET.Sdk.Web" />
=== Program.cs
using Shop;
var app = WebApplication.CreateBuilder(args).Build();
RouteGroupBuilder api = app.MapGroup(Paths.Api).AddEndpointFilter<Audit>();
api.MapPets().RequireAuthorization("staff");
IEndpoint endpoint = Find();
endpoint.Map(api.MapGroup("found"));
app.MapMethods("/both", new[] { "GET", "HEAD" }, () => 1).AllowAnonymous();
app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}");
new Atlas().MapGet("/no", () => 1);
=== Pets.cs
namespace Shop;
public static class Paths { const string Root = "/api", One = "/v1"; public const string Api = Root + One; }
public class Audit {}
public class Atlas { public void MapGet(string path, object handler) {} }
public interface IEndpoint { void Map(IEndpointRouteBuilder routes); }
public class Found : IEndpoint { public void Map(IEndpointRouteBuilder routes) => routes.MapPut("it", () => 1); }
public static class Pets {
    public static RouteGroupBuilder MapPets(this IEndpointRouteBuilder routes) {
        var group = routes.MapGroup("pets");
        group.MapGet("{id:int}", Show);
        return group;
    }
    static int Show(int id) => id;
}
=== Controllers.cs
using Microsoft.AspNetCore.Mvc;
namespace Shop;
[Authorize(Roles = "boss"), Route("[area]/[controller]")]
public abstract class Base : ControllerBase { [HttpGet("ping")] public void Ping() {} }
[Area("admin")]
public class UsersController : Base {
    [HttpGet, Route("[action]")] public void ListAsync() {}
    [HttpPost("~/root"), ServiceFilter(typeof(Audit))] public void Add() {}
    [NonAction] public void No() {}
    [HttpGet("no")] private void Hidden() {}
}
public class HomeController : Controller { public void About() {} }
public class GameController { public void Jump() {} }
""")
    assert routes_of(files) == {
        "GET /api/v1/pets/{id} Pets.Show Audit RequireAuthorization(staff)",
        "PUT /api/v1/found/it - Audit",
        "GET /both - AllowAnonymous",
        "HEAD /both - AllowAnonymous",
        "GET /admin/Users/ping Base.Ping Authorize(boss)",
        "GET /admin/Users/List UsersController.ListAsync Authorize(boss)",
        "POST /root UsersController.Add Authorize(boss) Audit",
        "ANY /Home/About/{id} HomeController.About",
    }
