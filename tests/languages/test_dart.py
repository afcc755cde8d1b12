def test_imports_exports_and_parts(check):
    check("""
        === shop/pubspec.yaml
        name: shop
        === shop/lib/shop.dart
        library;
        export 'src/cart.dart' hide secret;       // @imports shop/lib/src/cart.dart
        export 'src/tax.dart' show rate;
        === shop/lib/src/cart.dart
        import 'tax.dart' as tax;
        export '../shop.dart';
        part 'cart_part.dart';                    // @imports shop/lib/src/cart_part.dart
        void secret() { _inPart(); }              // @calls in_part
        void _private() {}                        // @def private
        === shop/lib/src/cart_part.dart
        part of 'cart.dart';
        void _inPart() { _private(); tax.round(); }   // @def in_part @calls private round
        void total() {}                           // @def total
        === shop/lib/src/tax.dart
        void rate() {}                            // @def rate
        void round() {}                           // @def round
        === app/pubspec.yaml
        name: app
        === app/lib/other.dart
        void rate() {}                            // @def other_rate
        void total() {}
        === app/lib/main.dart
        import 'package:shop/shop.dart';          // @imports shop/lib/shop.dart
        import 'package:app/other.dart' as other show rate;
        import 'package:path/path.dart' as p;     // @imports -
        void main() {
          total(); rate();                        // @calls total rate
          other.rate();                           // @calls other_rate
          secret(); round(); _private(); other.total();   // @calls - @open secret round _private total
          p.rate(); print(1);                     // @calls - @open -
        }
    """)


def test_mixins_constructors_and_overrides(check):
    check("""
        === a.dart
        void log() {}                             // @def top_log
        class Base {                              // @def base
          Base(int a);                            // @def base_new @symbol Base.Base constructor
          Base.empty() : this(0);                 // @def empty @calls base_new
          void run() {}                           // @def base_run
          void log() {}                           // @def base_log
          int get size => 1;                      // @def get_size
          set size(int a) {}                      // @def set_size
        }
        mixin Fast on Base {                      // @def fast @extends base
          void run() { super.run(); }             // @def fast_run @calls base_run @overrides base_run
        }
        mixin Loud { void run() {} }              // @def loud Loud @def loud_run run
        abstract class Named { String name(); }   // @def named Named @def name name
        class Car extends Base with Loud, Fast implements Named { // @def car @extends base loud fast @implements named
          Car() : super.empty();                  // @calls empty
          Car.big() : super(1);                   // @def big @calls base_new
          factory Car.other() = Car.big;          // @calls big
          String name() => '';                    // @overrides name
          int get size => 2;                      // @overrides get_size
          void go(Base base) {
            run();                                // @calls fast_run
            log();                                // @calls top_log
            this.log();                           // @calls base_log
            base.size = 1;                        // @references set_size
            base.size;                            // @references get_size
            toString();                           // @open -
          }
        }
        enum Size { small.of(1); const Size.of(int a); void show() {} }   // @def of of @def show show @calls of
        void main() {
          Car()..run()..size = 1..log();          // @calls car fast_run base_log
          new Car.big().run();                    // @calls big fast_run
          Car.empty();                            // @calls - @open empty
          Size.values.first.show();               // @calls show
          Car made = .big();                      // @calls big
        }
    """)


def test_extensions_need_their_import_and_yield_to_members(check):
    check("""
        === ext.dart
        import 'package:flutter/widgets.dart';
        class Cat { void speak() {} }             // @def meow speak
        extension Tricks on Cat {
          void speak() {}
          void jump() { roll(); }                 // @def jump @calls roll
          void roll() { this.speak(); }           // @def roll @calls meow
        }
        extension Second<T> on List<T> { T get second => this[1]; }
        extension Theme on BuildContext { void pop() {} }   // @def pop pop
        extension on String { void shout() {} }   // @def shout shout
        void here() { ''.shout(); }               // @calls shout
        === use.dart
        import 'package:flutter/widgets.dart';
        import 'ext.dart';
        class Kitten extends Cat { void play() { jump(); } }   // @calls jump
        void use(List<Cat> cats, BuildContext context, dynamic any) {
          cats.second.speak();                    // @calls meow
          cats[0].jump();                         // @calls jump
          context.pop();                          // @calls pop
          any.jump();                             // @calls - @open jump
          ''.shout();                             // @calls -
        }
        === hidden.dart
        import 'ext.dart' hide Tricks;
        void use(Cat cat) { cat.jump(); }         // @calls -
    """)


def test_types_through_generics_futures_patterns_and_promotion(check, client):
    root = check("""
        === a.dart
        class Pet { void speak() {} }             // @def pet speak
        class Cat extends Pet { late Dog friend; void speak() {} }   // @def meow speak
        class Dog extends Pet { void speak() {} } // @def woof speak
        class Box<T> { final T item; Box(this.item); Box.of(this.item); }   // @def box Box @def of of
        /// Loads them.
        @deprecated
        Future<List<Cat>> load(int a,
            {required String b}) async => [];     // @def load
        void use(Pet pet, Cat cat, Map<String, Dog> dogs, (Cat, {Dog dog}) pair, bool flag) async {
          for (final each in await load(1, b: '')) each.speak();      // @calls load meow
          load(1, b: '').then((all) => all.map((c) => c.friend).first.speak());   // @calls load woof
          Box(cat).item.speak();                  // @calls box meow
          Box<List<Dog>>(any).item.first.speak(); // @calls box woof
          context.read<Cat>().speak();            // @calls meow
          Box.of(cat.friend).item.speak();        // @calls of woof
          dogs['']?.speak();                      // @calls woof
          pair.$1.speak();                        // @calls meow
          final (_, :dog) = pair;
          dog.speak();                            // @calls woof
          (flag ? cat : dog).speak();             // @calls pet
          if (pet case Cat(:final friend)) friend.speak();   // @calls woof
          switch (pet) { case Dog(): pet.speak(); }          // @calls woof
          if (pet is Cat && flag) pet.speak();    // @calls meow
          pet.speak();                            // @calls pet
          if (pet is! Dog) return;
          '${pet.speak()}';                       // @calls woof
        }
        void broken() { var = ); }
        void after(Cat cat) { cat.speak(); }      // @calls meow
    """)
    load = next(each for each in client.export(root) if each.get("name") == "load")
    assert load["signature"] == "Future<List<Cat>> load(int a, {required String b})"
    assert (load["doc"], load["start_line"]) == ("Loads them.", 6)
