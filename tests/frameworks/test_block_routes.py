from support.markers import split_files


def test_laravel(routes_of):
    files = split_files(r"""
=== bootstrap/app.php
<?php
use Illuminate\Foundation\Application;
return Application::configure()->withRouting(api: __DIR__.'/../routes/api.php', apiPrefix: 'v2', health: '/up');
=== routes/api.php
<?php
use App\Http\Controllers\Pets;
use Illuminate\Support\Facades\Route;
Route::group(['prefix' => 'admin', 'middleware' => ['auth', 'log']], function () {
    Route::apiResource('owners.pet-photos', Pets::class)->only('index', 'show')->shallow();
    Route::post('open/{id?}', Pets::class)->withoutMiddleware('auth');
    require __DIR__.'/more.php';
});
foreach (['a', 'b'] as $name) {
    Route::match(['put'], "loop/$name", 'Pets@show');
}
Cache::get('/no', fn () => 1);
=== routes/more.php
<?php
Route::namespace('Old')->group(function () {
    Route::get('old', ['uses' => 'Shop@index', 'middleware' => 'old']);
});
=== app/Http/Controllers/Pets.php
<?php
namespace App\Http\Controllers;
class Pets {
    public static function middleware(): array { return ['all', new Middleware('one', only: ['show'])]; }
    public function index() {}
    public function show() {}
    public function __invoke() {}
}
=== modules/Old/Shop.php
<?php
namespace Modules\Old;
class Shop {
    public function __construct() { $this->middleware('no')->except('index'); $this->middleware('yes'); }
    public function index() {}
}
""")
    assert routes_of(files) == {
        "GET /up -",
        "GET /v2/admin/owners/{owner}/pet-photos Pets.index api auth log all",
        "GET /v2/admin/pet-photos/{pet_photo} Pets.show api auth log all one",
        "POST /v2/admin/open/{id} Pets.__invoke api log all",
        "GET /v2/admin/old Shop.index api auth log old yes",
        "PUT /v2/loop/a Pets.show api all one",
        "PUT /v2/loop/b Pets.show api all one",
    }


def test_rails(routes_of):
    files = split_files("""
=== config/routes.rb
Rails.application.routes.draw do
  root "people#index"
  concern :noted do
    resources :notes, only: %i[index destroy], shallow: true
  end
  scope "(:locale)" do
    resources :people, only: [], param: :slug, concerns: :noted do
      get :search, on: :collection
      member { post "ban" }
    end
  end
  resource :profile, only: :show, controller: "people"
  match "top(/page/:n)" => "people#index", via: [:get]
  %w[a b].each { |name| get "loop/#{name}" => "people#show" }
  namespace :api, path: "v1" do
    draw :api
  end
  mount Sidekiq::Web => "/jobs"
  get ENV["PATH"] => "people#index"
  get here => there
  cache.get "/no"
end
=== config/routes/api.rb
resources :people, except: %i[create update destroy]
=== app/controllers/application_controller.rb
class ApplicationController < ActionController::Base
  before_action :sign_in
  def sign_in; end
end
=== app/controllers/people_controller.rb
class PeopleController < ApplicationController
  skip_before_action :sign_in, only: :index
  before_action :find, except: [:index, :search]
  prepend_before_action :first, only: :ban
  def index; end
  def show; end
  def search; end
  def ban; end
end
=== app/controllers/api/people_controller.rb
class API::PeopleController < ActionController::API
  def index; end
  def show; get "/no"; end
end
""")
    assert routes_of(files) == {
        "GET / PeopleController.index",
        "GET /{locale}/people/{person_slug}/notes -",
        "DELETE /{locale}/notes/{id} -",
        "GET /{locale}/people/search PeopleController.search ApplicationController.sign_in",
        "POST /{locale}/people/{slug}/ban PeopleController.ban first ApplicationController.sign_in find",
        "GET /profile PeopleController.show ApplicationController.sign_in find",
        "GET /top PeopleController.index",
        "GET /top/page/{n} PeopleController.index",
        "GET /loop/a PeopleController.show ApplicationController.sign_in find",
        "GET /loop/b PeopleController.show ApplicationController.sign_in find",
        "GET /v1/people API.PeopleController.index",
        "GET /v1/people/{id} API.PeopleController.show",
        "ANY /jobs/{rest} -",
        "GET /{?} PeopleController.index",
        "GET /{?} -",
    }


def test_vapor(routes_of):
    files = split_files("""
=== Sources/App/routes.swift
import Vapor
struct Auth: Middleware {}
let version: PathComponent = "v1"
func show(req: Request) {}
func more(on builder: RoutesBuilder) { builder.on(.PATCH, "x", .parameter("id"), "**", use: show) }
func routes(_ app: Application) throws {
    app.middleware.use(Logging())
    app.group("api", version) { api in
        api.group(Auth()) { more(on: $0) }
        try api.register(collection: Pets())
    }
    app.routes.post(["a", "b"]) { req in req.client.get("/no") { _ in } }
    app.client.get("/no") { _ in }
}
struct Pets: RouteCollection {
    func boot(routes: any RoutesBuilder) { routes.grouped("pets").get(":id", use: self.one) }
    func one(req: Request) {}
}
""")
    assert routes_of(files) == {
        "PATCH /api/v1/x/{id}/{rest} show Logging Auth",
        "GET /api/v1/pets/{id} Pets.one Logging",
        "POST /a/b - Logging",
    }
