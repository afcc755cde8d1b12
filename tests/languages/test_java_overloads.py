def test_widening_comes_before_boxing_and_boxing_before_varargs(check):
    check("""
        === Main.java
        class Main {
            void put(long n) {}                           // @def long
            void put(char c) {}                           // @def char
            void put(Integer n) {}                        // @def boxed
            void put(Object o) {}                         // @def object
            void put(String s) {}                         // @def string
            void put(String s, int n) {}                  // @def pair
            void put(Object... all) {}                    // @def all
            void main(Integer boxed, String text, String[] texts, int[] numbers) {
                put(1);                                   // @calls long
                put(text.charAt(0));                      // @calls char
                put('a' + 1);                             // @calls long
                put(boxed);                               // @calls boxed
                put(1.5);                                 // @calls object
                put(text + 1);                            // @calls string
                put(text, boxed);                         // @calls pair
                put(text, text);                          // @calls all
                put();                                    // @calls all
                put(texts);                               // @calls all
                put(numbers);                             // @calls object
            }
        }
    """)


def test_the_most_specific_accessible_method_wins_across_the_ancestry(check):
    check("""
        === Base.java
        package lib;
        public class Base {
            public void add(java.util.List<?> list) {}    // @def list
            private void add(String text) {}
            void add(Integer number) {}
        }
        === Main.java
        import java.util.*;
        class Main extends lib.Base {
            void add(Object any) {}                       // @def object
            <T extends Iterable<?>> void add(T all) {}    // @def iterable
            void flag(int n) {}
            void flag(String s) {}                        // @def flag
            void main(ArrayList<String> list, Set<String> set, Integer number) {
                add(list);                                // @calls list
                add(set);                                 // @calls iterable
                add("text");                              // @calls object
                add(number);                              // @calls object
                flag(null);                               // @calls flag
            }
        }
    """)


def test_a_choice_that_turns_on_an_unknown_type_stays_open(check):
    check("""
        === Main.java
        import vendor.*;
        class Own {}
        class Main extends java.util.ArrayList<String> {
            void show(Own own) {}
            void show(Widget widget) {}                   // @def widget
            void show(Object any) {}
            void only(Own own) {}                         // @def only
            void add(Own own) {}                          // @def add
            void main(Widget widget, Button button, Own own) {
                show(widget);                             // @calls widget
                show(button);                             // @calls - @open show
                show(widget.parent());                    // @calls - @open show
                only(widget.parent());                    // @calls only
                add(own);                                 // @calls add
                add("inherited");                         // @calls - @open -
            }
        }
    """)


def test_lambdas_and_method_references_choose_by_shape(check):
    check("""
        === Main.java
        import java.util.function.*;
        class Main {
            void run(Runnable job) {}                     // @def runnable
            <T> void run(Supplier<T> job) {}              // @def supplier
            void run(Consumer<String> job) {}             // @def consumer
            void run(Object job) {}
            int count() {}                                // @def count
            void log() {}                                 // @def log
            void print(int number) {}
            void print(String text) {}                    // @def print
            void each(Consumer<String> job) {}
            void main() {
                run(() -> {});                            // @calls runnable
                run(() -> count());                       // @calls supplier count
                run(() -> log());                         // @calls runnable log
                run(text -> print(text));                 // @calls consumer print
                run(this::log);                           // @calls runnable @references log
                each(this::print);                        // @references print
            }
        }
    """)
