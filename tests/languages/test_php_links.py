from support.repository import commit, edit


def test_namespaces_imports_and_the_global_fallback(check):
    check(r"""
        === lib.php
        <?php
        namespace Lib\Text {
            class Slug { static function of() {} }      // @def slug @def of of
            class Word {}                               // @def word
            function trim() {}                          // @def lib_trim
            const WIDTH = 1;                            // @def width
        }
        namespace App { function near() {} }            // @def near
        namespace {
            function near() {}                          // @def far
            function helper() {}                        // @def helper
            class Root {}                               // @def root
            define('LIMIT', 1);                         // @def limit
        }
        === src/main.php
        <?php
        namespace App;
        use Lib\Text\{Slug as Alias, Word, function trim, const WIDTH};     // @imports lib.php
        use Lib\Text;
        require_once dirname(__DIR__) . '/view.phtml';  // @imports view.phtml
        Alias::of(); text\SLUG::OF();                   // @calls of
        new Word(WIDTH, LIMIT);                         // @instantiates word @references width limit
        trim();                                         // @calls lib_trim
        \trim(); strlen('a');                           // @calls - @open -
        near(); namespace\near();                       // @calls near
        \near(); helper();                              // @calls far helper
        new Root();                                     // @calls - @open -
        new \Root();                                    // @instantiates root
        === view.phtml
        <h1>near()</h1>                                 <!-- @calls - -->
        <?php if (true): ?>
        <p><?= helper() /* @calls helper */
        ?></p><?php endif ?>
    """)


def test_traits_inheritance_and_late_binding(check):
    check("""
        === a.php
        <?php
        interface Saves { function save(); }            // @def saves @def i_save save
        trait Loud { function say() {} function save() {} }     // @def loud @def loud_say say @def t_save save
        trait Soft { function say() {} function ask() { $this->other(); } } // @def soft @def soft_say say @open other
        class Model {                                   // @def model
            function __construct() {}                   // @def construct @symbol Model.__construct constructor
            function save() {}                          // @def model_save
            static function make(): static { return new static; }       // @def make @instantiates model
            static function plain(): self {}            // @def plain
            function __call($name, $arguments) {}
        }
        class User extends Model implements Saves {     // @extends model @implements saves
            use Loud, Soft { Soft::say insteadof Loud; Loud::say as shout; }    // @extends loud soft
            function __construct() { parent::__construct(); }           // @calls construct @overrides -
            function greet() {                          // @def greet
                $this->say();                           // @calls soft_say
                $this->shout();                         // @calls loud_say
                $this->save();                          // @calls t_save
                parent::save();                         // @calls model_save
                static::make()->greet();                // @calls make greet
                self::plain()->greet();                 // @calls plain @open greet
                $this->magic(); $this->$name();         // @calls - @open magic
                array_map([$this, 'greet'], []);        // @references greet
            }
        }
        class Admin extends Model implements Saves { function save() {} }
        class Guest extends Admin {
            function save() {}                          // @overrides a.php#Admin.save
        }
        class Page extends Vendor\\Controller { function show() { $this->render(); } }  // @calls - @open -
    """)


def test_types_from_declarations_comments_and_flow(check):
    check("""
        === a.php
        <?php
        class User { function greet() {} }              // @def user @def greet greet
        class Decoy { function greet() {} }             // @def decoy_greet greet
        enum Suit { case Hearts; function label() {} }  // @def label label
        /** @template T */
        class Repo {
            /** @return T|null the row */
            function find() {}                          // @def find
            /**
             * @template C
             * @param class-string<C> $class
             * @return C
             */
            function get($class) {}                     // @def get
        }
        /**
         * @extends Repo<User>
         * @property User $owner
         * @method static User first()
         * @method mixed find()
         */
        class Users extends Repo {}
        class Service {
            /** @var array<string, User> */
            private array $all;
            private $untyped;
            function __construct(private ?Users $users, User $user) { $this->untyped = $user; }
            /** @param User[] $list */
            function go(array $list, $any) {
                $this->users?->find()->greet();         // @calls find greet
                $this->users->get(Decoy::class)->greet();       // @calls get decoy_greet
                $this->users->owner->greet();           // @calls greet
                Users::first()->greet();                // @calls greet @open first
                $this->all['a']->greet();               // @calls greet
                $this->untyped->greet();                // @calls greet
                foreach ($list as $key => $each) $each->greet();        // @calls greet
                array_map(fn($one) => $one->greet(), $list);            // @calls greet @open -
                Suit::from('a')->label();               // @calls label
                $x = new Decoy; $x = new User;
                $x->greet();                            // @calls greet
                function () use ($x) { $x->greet(); };  // @calls greet
                function () { $x->greet(); };           // @calls - @open greet
                /** @var Decoy $y */
                $y = make();
                $y->greet();                            // @calls decoy_greet
                if ($any instanceof Decoy) { $any->greet(); }           // @calls decoy_greet
                $any->greet();                          // @calls - @open greet
                if (!$any instanceof User) { return; }
                $any->greet();                          // @calls greet
            }
        }
        === broken.php
        <?php
        /** @return array{a: Foo<, */
        function broken() { $a = = 1; }
        function whole() { new User; }                  // @instantiates user
    """)


def test_a_call_is_surely_broken_only_if_php_would_refuse_it(workspace, client):
    methods = "function needs($a) {} function spares($a, $b) {} function gone() {}"
    root = workspace(
        {
            "a.php": f"<?php class A {{ {methods} }}\nclass Magic {{ function lost() {{}} function __call() {{}} }}",
            "b.php": "<?php $a = new A;\n$a->needs(1);\n$a->spares(1, 2);\n$a->gone();\n(new Magic)->lost();",
        }
    )
    commit(root)
    edit(root, {"a.php": (methods, "function needs($a, $b) {} function spares($a) {}")})
    edit(root, {"a.php": ("function lost() {}", "")})
    breaks = client.changes(project=str(root), check=True).breaks
    assert {each.line: each.sure for each in breaks} == {2: True, 3: False, 4: True, 5: False}
