def test_cycles_in_go_and_c_end_and_leave_the_rest_linked(check):
    check("""
        === go.mod
        module m
        replace m/a => ./
        === a/a.go
        package a
        import . "m/b"
        type Alias = Other
        type Loop struct{ Ring }
        type Own Own
        type Wants interface{ Needs; Run() }
        var first = Second
        func A(x Alias, l Loop, o Own, w Wants) {
            x.Lost(); l.Lost(); o.Lost(); first.Lost()  // @calls -
            l.Turn()                                    // @calls turn
            w.Stop()                                    // @calls stop
        }
        === b/b.go
        package b
        import . "m/a"
        type Other = Alias
        type Ring struct{ *Loop }
        func (Ring) Turn() {}                           // @def turn
        type Needs interface{
            Wants
            Stop()                                      // @def stop
        }
        var Second = Second
        === loop.h
        #include "loop.h"
        #define PING PONG
        #define PONG PING
        typedef right left;
        typedef left right;
        === loop.c
        #include "loop.h"
        #if PING
        static void end(void) {}                        // @def end
        #endif
        void run(left *l) {
            l->lost();                                  // @calls -
            end();                                      // @calls end
        }
    """)


def test_no_edge_leads_to_a_namesake_in_a_language_that_cannot_be_called(check):
    check("""
        === a.go
        package p
        func in_go() { in_rust(); in_c(); in_java() }                   // @calls -
        === lib.rs
        fn in_rust() { in_go(); in_c(); in_java(); }                    // @calls -
        === a.c
        void in_c(void) { in_go(); in_rust(); in_java(); }              // @calls -
        === A.java
        class A { static void in_java() { in_go(); in_rust(); in_c(); } }  // @calls -
    """)
