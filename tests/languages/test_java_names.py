def test_single_on_demand_and_same_package_names_in_the_compilers_order(check):
    check("""
        === lib/a/Tool.java
        package a;
        public class Tool { public static void run() {} }     // @def a_run run @def a_tool
        === lib/a/Only.java
        package a;
        public class Only { public static void run() {} }     // @def only_run run
        === lib/a/Unused.java
        package a;
        public class Unused {}
        === lib/a/Near.java
        package a;
        public class Near { public static void run() {} }
        === lib/b/Tool.java
        package b;
        public class Tool { public static void run() {} }     // @def b_run run @def b_tool
        === lib/b/List.java
        package b;
        public class List { public static void of() {} }
        === elsewhere/Near.java
        package app;
        class Near { static void run() {} }                   // @def near_run run
        === app/Main.java
        package app;
        import a.*;                    // @imports lib/a/Only.java
        import b.Tool;                 // @imports lib/b/Tool.java @references b_tool
        import java.util.List;         // @imports -
        class Main {
            void main() {              // @def main
                Tool.run();            // @calls b_run @from main
                a.Tool.run();          // @calls a_run @references a_tool
                Only.run();            // @calls only_run
                Near.run();            // @calls near_run
                List.of();             // @calls - @open -
                Tool.missing();        // @calls - @open missing
            }
        }
    """)


def test_static_imports_yield_to_members_and_hide_no_other_sort_of_name(check):
    check("""
        === Text.java
        package util;
        public class Text {
            public static Text EMPTY;                 // @def empty
            public static void pad(String s) {}       // @def pad
            public static void trim() {}
            public static void wrap() {}              // @def wrap
            public void size() {}                     // @def size
            public static class Span { public void end() {} }   // @def end end
        }
        === Numbers.java
        package util;
        public class Numbers {
            public static void pad(int n) {}          // @def pad_number
            public static int max(int a, int b) {}
        }
        === Main.java
        import static util.Text.*;                    // @imports Text.java
        import static util.Text.pad;                  // @references pad
        import static util.Numbers.pad;
        import static java.lang.Math.max;
        class Main {
            void trim() {}                            // @def own_trim
            void main(Span span, int wrap) {
                pad("a");                             // @calls pad
                pad(max(1, 2));                       // @calls pad_number @open -
                trim();                               // @calls own_trim
                wrap();                               // @calls wrap
                EMPTY.size();                         // @calls size @references empty
                span.end();                           // @calls end
                size();                               // @calls -
            }
        }
    """)


def test_nested_inner_local_and_anonymous_classes(check):
    check("""
        === Outer.java
        class Base {                                  // @def base
            void shared() {}                          // @def base_shared
            private void secret() {}
            static class Part { void fit() {} }       // @def fit fit
        }
        class Outer extends Base implements Outer.Job {   // @extends base @implements job
            interface Job { void work(); }            // @def job @def work work
            public void work() {}                     // @def outer_work @overrides work
            void shared() {}                          // @def outer_shared
            void secret() {}                          // @def outer_secret @overrides -
            class Inner extends Base {                // @def inner @symbol Outer.Inner class
                void run(Part part) {
                    shared();                         // @calls base_shared
                    secret();                         // @calls outer_secret
                    Outer.this.shared();              // @calls outer_shared
                    Outer.super.shared();             // @calls base_shared
                    part.fit();                       // @calls fit
                }
            }
            void make(Outer other) {
                other.new Inner();                    // @instantiates inner
                class Local { void go() {} }          // @def go go
                var job = new Job() {                 // @instantiates job
                    public void work() {              // @def anonymous_work @overrides work
                        work();                       // @calls anonymous_work @from anonymous_work
                        new Local().toString();       // @open -
                    }
                };
                job.work();                           // @calls anonymous_work
                work();                               // @calls outer_work
                Local local = null;
                local.go();                           // @calls go
            }
        }
    """)


def test_a_local_hides_a_field_only_in_its_block(check):
    check("""
        === Main.java
        class Cat { void speak() {} }                 // @def cat speak
        class Dog implements AutoCloseable { void speak() {} }   // @def dog speak
        class Main {
            Cat pet;                                  // @def pet
            void main(Dog[] dogs) {
                {
                    pet.speak();                      // @calls cat @references pet
                    Dog pet = dogs[0];
                    pet.speak();                      // @calls dog @references -
                }
                for (var pet : dogs) pet.speak();     // @calls dog
                try (Dog pet = null) {
                    pet.speak();                      // @calls dog
                } finally {
                    pet.speak();                      // @calls cat
                }
                pet: while (true) break pet;          // @references -
            }
        }
    """)


def test_namesakes_in_several_modules(check):
    check("""
        === one/pom.xml
        <project xmlns="http://maven.apache.org/POM/4.0.0"><artifactId>first</artifactId></project>
        === one/src/main/java/p/Config.java
        package p;
        public class Config { public static void load() {} }    // @def one load
        === one/src/test/java/p/ConfigTest.java
        package p;
        class ConfigTest { void test() { Config.load(); } }     // @calls one
        === two/build.gradle
        === two/src/main/java/p/Config.java
        package p;
        public class Config { public static void load() {} }    // @def two load
        === maven/pom.xml
        <project><dependencies><dependency><artifactId>first</artifactId></dependency></dependencies></project>
        === maven/src/main/java/A.java
        class A { void main() { p.Config.load(); } }            // @calls one
        === gradle/build.gradle.kts
        dependencies { implementation(project(":two")) }
        === gradle/src/main/java/B.java
        class B { void main() { p.Config.load(); } }            // @calls two
        === broken/pom.xml
        <project><dependencies>
        === broken/src/main/java/C.java
        class C { void main() { p.Config.load(); } }            // @calls - @open load
    """)
