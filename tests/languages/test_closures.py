def test_a_call_of_a_local_closure_is_not_open_but_one_of_a_parameter_is(check):
    check("""
        === a.go
        package p
        func run(given func()) {
            local := func() {}
            local()             // @calls - @open -
            given()             // @calls - @open given
        }
        === src/lib.rs
        fn run() {
            let local = || {};
            local();            // @calls - @open -
        }
        === a.cpp
        void run(void (*given)()) {
            auto local = [] {};
            local();            // @calls - @open -
            given();            // @calls - @open given
        }
        === a.py
        def run(given=lambda: 1):
            local = lambda: 1
            local()             # @calls - @open -
            given()             # @calls - @open given
    """)
