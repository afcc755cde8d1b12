def test_namespaces_and_using(check):
    check("""
        === lib.h
        namespace net { namespace http {
        inline void get() {}                         // @def http_get @symbol net.http.get function
        struct Request {};
        inline void send(Request) {}                 // @def send_request
        }
        inline namespace v2 { inline void ping() {} }   // @def ping ping
        }
        namespace disk { inline void get() {} }      // @def disk_get get
        === one.cc
        #include "lib.h"
        using namespace net::http;
        namespace web = net::http;
        namespace { void local() {} }                // @def local
        void one() {
            get();                                   // @calls http_get
            web::get();                              // @calls http_get
            ::disk::get();                           // @calls disk_get
            net::ping();                             // @calls ping
            local();                                 // @calls local
            std::sort(1, 2);                         // @calls - @open -
        }
        === two.cc
        #include "lib.h"
        void two(net::http::Request request) {
            get();                                   // @calls - @open get
            local();                                 // @calls - @open local
            send(request);                           // @calls send_request
            using disk::get;
            get();                                   // @calls disk_get
        }
    """)


def test_members_defined_out_of_line(check):
    check("""
        === engine.h
        namespace car {
        class CAR_API Engine {
            Q_OBJECT
        public:
            CAR_INLINE Engine(int size = {});
            static Engine& instance() CAR_NOEXCEPT;
            int start() REQUIRES(lock);
        private:
            struct Parts;
            Parts* parts_ GUARDED_BY(lock);
        };
        }
        namespace toy { struct Engine { int start(); }; }
        === engine.cpp
        #include "engine.h"
        using namespace car;
        struct Engine::Parts { void oil() {} };          // @def oil oil
        Engine::Engine(int size) {}                      // @symbol Engine.Engine constructor
        Engine& Engine::instance() { return *new Engine; }   // @def instance
        int Engine::start() {                            // @def start @symbol Engine.start method
            parts_->oil();                               // @calls oil @from start
        }
        === toy.cpp
        #include "engine.h"
        int toy::Engine::start() { return 0; }
        int main() { car::Engine::instance().start(); }  // @calls instance start
    """)


def test_a_header_is_c_or_cpp_by_its_content(check, client):
    root = check("""
        === plain.h
        #ifdef __cplusplus
        extern "C" {
        #endif
        /* Not a class Thing { }. */
        int create(int new, int class);
        #ifdef __cplusplus
        }
        #endif
        === thing.h
        class Thing { public: void run() {} };      // @symbol Thing class
        inline void mangled() {}
        === bridge.cpp
        #include "plain.h"
        int create(int a, int b) { return 0; }      // @def create
        === main.c
        #include "plain.h"
        int main(void) {
            create(1, 2);                           // @calls create
            mangled();                              // @calls - @open mangled
        }
    """)
    files = {each["file"]: each["language"] for each in client.export(root) if each.get("kind") == "file"}
    assert (files["plain.h"], files["thing.h"]) == ("c", "cpp")


def test_a_test_macro_is_a_function_of_its_fixture(check):
    check("""
        === store_test.cc
        struct StoreTest { void fill() {} };    // @def fill fill
        struct OtherTest { void fill() {} };
        TEST_F(StoreTest, Fills) {              // @symbol StoreTest.Fills function
            EXPECT_TRUE(fill());                // @calls fill
        }
        TEST(Plain, Works) { fill(); }          // @calls - @open fill
    """)


def test_cyclic_aliases_bases_and_directives_end(check):
    check("""
        === loop.cc
        namespace a {} namespace b { using namespace a; } namespace a { using namespace b; }
        struct One; struct Two : One {}; struct One : Two {};
        typedef Left Right; typedef Right Left;
        void run(One one, Left left) {
            one.go(); left.stop(); a::wait_here();      // @calls - @open go stop wait_here
        }
    """)


def test_syntax_that_the_grammar_refuses_costs_no_scope(check):
    check("""
        === flags.cc
        namespace app {
        struct Flags {
            COMPARE(equal, ==)
            COMPARE(less, <)
            DECLARE_PARSER(size)
            enum : char { ON };
            void (Flags::*action)();
            void reset() { log(R"(")"); }           // @def reset
        };
        bool Flags::parse_size() { return true; }   // @def parse
        }
        void run(app::Flags flags) {
            flags.reset();                          // @calls reset
            flags.parse_size();                     // @calls parse
            flags.parse_name();                     // @calls - @open parse_name
        }
    """)


def test_defaulted_members_and_conversions_out_of_line_are_definitions(check):
    check("""
        === source.cpp
        struct Stream { bool ready() const { return true; } };  // @def ready ready
        struct Source {
          Source();
          ~Source();
          operator bool() const;
          Stream stream;
        };
        Source::Source() = default;                 // @calls - @symbol Source.Source constructor
        Source::~Source() MY_NOEXCEPT = default;    // @calls - @def destructor
        inline Source::operator bool() const {
          return stream.ready();                    // @calls ready
        }
        void end(Source *source) { source->~Source(); }  // @calls destructor
    """)


def test_hundreds_of_overloads_stay_open_and_still_hide_an_outer_namesake(check):
    many = " ".join(f"void put(struct T{n} *);\n        " for n in range(401))
    check(f"""
        === many.cpp
        void put(int) {{}}                  // @def outer
        namespace generated {{
        {many}
        void inside() {{ put(1); }}         // @calls - @open put
        }}
        void outside() {{ put(1); }}        // @calls outer
    """)
