PETS = """
        === Pets.java
        class Cat { void speak() {} Dog friend() {} }     // @def cat speak @def friend friend @def new_cat
        class Dog { void speak() {} }                     // @def dog speak
"""


def test_generics_through_fields_results_bounds_and_collections(check):
    check(f"""{PETS}
        === Main.java
        import java.util.*;
        class Box<T> {{ T item; T get() {{}} static <U> Box<U> of(U item) {{}} }}   // @def get get @def of of
        class Kennel extends Box<Dog> {{}}
        class Basket<C extends Cat> {{ C top; }}
        class Main {{
            <T extends Cat, U> void main(T bound, U free, Kennel kennel, Basket<?> basket, Box raw,
                    Map<Cat, List<? extends Dog>> map, Cat[][] grid) {{
                bound.speak();                            // @calls cat
                free.speak();                             // @calls - @open speak
                kennel.item.speak();                      // @calls dog
                Box.of(bound.friend()).get().speak();     // @calls of friend get dog
                Box.<Cat>of(null).item.speak();           // @calls of cat
                basket.top.speak();                       // @calls cat
                raw.item.speak();                         // @calls -
                map.get(bound).get(0).speak();            // @calls dog @open -
                for (var entry : map.entrySet())
                    entry.getKey().speak();               // @calls cat
                new ArrayList<>(map.keySet()).get(0).speak();   // @calls cat
                Arrays.asList(grid[0]).get(0).speak();    // @calls cat
            }}
        }}
    """)


def test_var_casts_conditionals_and_patterns(check):
    check(f"""{PETS}
        === Main.java
        class Kitten extends Cat {{ void speak() {{}} }}  // @def kitten speak @def new_kitten
        record Pair(Cat left, Dog right) {{}}
        class Main {{
            Dog pet;
            void main(Object any, boolean flag, Kitten young) {{
                var exact = new Kitten();                 // @instantiates new_kitten
                exact.speak();                            // @calls kitten
                Cat declared = young;
                declared.speak();                         // @calls cat
                ((Dog) any).speak();                      // @calls dog
                (flag ? young : declared).speak();        // @calls cat
                if (any instanceof Cat pet) pet.speak();  // @calls cat
                pet.speak();                              // @calls dog
                switch (any) {{
                    case Kitten pet -> pet.speak();       // @calls kitten
                    case Pair(var pet, Dog other) -> pet.speak();   // @calls cat
                    default -> pet.speak();               // @calls dog
                }}
                if (!(any instanceof Cat pet)) return;
                pet.speak();                              // @calls cat
            }}
        }}
    """)


def test_lambdas_take_their_types_from_where_they_stand(check):
    check(f"""{PETS}
        === Main.java
        import java.util.*;
        import java.util.function.*;
        import java.util.stream.Collectors;
        interface Visitor<T> {{ void visit(T item); boolean equals(Object other); default void done() {{}} }}
        interface DogVisitor extends Visitor<Dog> {{}}
        class Main {{
            DogVisitor field = it -> it.speak();          // @calls dog @def field @from field
            Function<Cat, Consumer<Dog>> curried() {{
                return a -> b -> b.speak();               // @calls dog
            }}
            void main(List<Cat> cats, vendor.Source source) {{
                cats.forEach(it -> it.speak());           // @calls cat
                cats.stream().map(it -> it.friend())      // @calls friend
                    .forEach(it -> it.speak());           // @calls dog
                cats.stream().map(Cat::friend)            // @references friend new_cat @calls -
                    .collect(Collectors.toList()).get(0).speak();   // @calls dog
                cats.sort(Comparator.comparing(it -> it.friend()));   // @calls friend
                cats.stream().collect(Collectors.groupingBy(it -> it.friend()))   // @calls friend
                    .forEach((key, group) -> key.speak());   // @calls dog
                Optional.of(1).map(Cat::new).get().speak();  // @calls cat
                cats.stream().map(Optional::of).map(Optional::get)
                    .forEach(it -> it.speak());           // @calls cat
                source.each(it -> it.speak());            // @calls - @open speak
            }}
        }}
    """)


def test_default_methods_super_and_overrides(check):
    check("""
        === Main.java
        interface Named { default void name() {} static void make() {} }   // @def named name
        interface Titled extends Named { default void name() {} }          // @def titled name @overrides named
        interface Other { default void name() {} }                         // @def other name
        class Base { public void name() {} Base(int n) {} }                // @def base name
        class Plain implements Named, Titled {}
        class Mixed extends Base implements Titled {}
        abstract class Store<T> {
            abstract void put(T item);                    // @def put
            Store(int size) {}                            // @def by_size
            Store(String name) { this(1); }               // @def by_name @calls by_size
        }
        interface Sink { void put(Plain item); }
        class Heir extends vendor.Pipe implements Sink {
            public void put(Plain item) { super.put(item); }   // @calls - @open -
        }
        class Main extends Store<Plain> implements Titled, Other {
            Main() { super("a"); }                        // @calls by_name
            void put(Plain item) {}                       // @def own_put @overrides put
            void put(Mixed item) {}                       // @overrides -
            public void name() {                          // @overrides titled other
                Other.super.name();                       // @calls other
            }
            void main(Plain plain, Mixed mixed) {
                plain.name();                             // @calls titled
                mixed.name();                             // @calls base
                put(plain);                               // @calls own_put
                super.put(plain);                         // @calls put
                make();                                   // @calls -
            }
        }
    """)


def test_enums_records_and_generated_accessors(check):
    check(f"""{PETS}
        === Main.java
        import lombok.*;
        enum Level {{
            LOW(1),                                       // @def low @calls level @symbol Level.LOW constant
            HIGH(2) {{ int rank() {{}} }};                // @overrides rank
            Level(int rank) {{}}                          // @def level
            int rank() {{}}                               // @def rank
        }}
        record Owner(Cat cat,                             // @def component cat
                Dog dog) {{
            public Dog dog() {{}}                         // @def written
        }}
        @Data class Bean {{
            Cat pet;                                      // @def property
        }}
        class Bare {{ Cat pet; }}
        class Main {{
            void main(Owner owner, Level level, Bean bean, Bare bare) {{
                Level.HIGH.rank();                        // @calls rank
                Level.values()[0].rank();                 // @calls rank @open -
                switch (level) {{ case LOW: }}            // @references low
                owner.cat().speak();                      // @calls component cat
                owner.dog();                              // @calls written
                bean.getPet().speak();                    // @calls property cat
                bare.getPet();                            // @calls - @open getPet
            }}
        }}
    """)
