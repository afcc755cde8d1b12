import json


def test_static_functions_stay_in_their_file_and_prototypes_lead_to_definitions(check):
    check("""
        === include/stack.h
        /** Adds one. */
        int push(int size);                          // @references push
        static inline int twice(int n) { return n; } // @def twice
        int only_declared(void);                     // @def only_declared
        === src/stack.c
        #include "stack.h"                           // @imports include/stack.h
        #include <string.h>                          // @imports -
        static int grow(int size);
        int push(int size) { return grow(size); }    // @def push @calls grow
        static int grow(int size) { return size; }   // @def grow @symbol grow function
        static void hidden(void) {}
        === src/queue.c
        static int grow(int size) { return size; }   // @def other_grow
        int put(void) { return grow(1); }            // @calls other_grow
        === src/main.c
        #include <stack.h>
        int main(void) {                             // @def main
            push(twice(1));                          // @calls push twice @from main
            only_declared();                         // @calls only_declared
            hidden();                                // @calls - @open hidden
            strlen("push(1)");                       // @calls - @open -
            void (*push)(int) = 0;
            push(2);                                 // @calls - @open push
        }
    """)


def test_namesakes_in_separate_programs(check):
    check("""
        === common/app.h
        void configure(void);
        === server/config.c
        #include "../common/app.h"
        void configure(void) {}           // @def server
        === server/main.c
        #include "../common/app.h"
        int main(void) { configure(); }   // @calls server
        === client/config.c
        #include "../common/app.h"
        void configure(void) {}           // @def client
        === client/main.c
        #include "../common/app.h"
        int main(void) { configure(); }   // @calls client
        === common/start.c
        #include "app.h"
        void start(void) { configure(); } // @calls - @open configure
    """)


def test_includes_choose_among_headers_and_may_be_cyclic(check):
    check("""
        === a/util.h
        #include "all.h"
        static inline void tidy(void) {}  // @def a_tidy
        === a/all.h
        #include "util.h"
        === b/util.h
        static inline void tidy(void) {}
        static inline void *malloc(int n) { return 0; }
        === b/main.c
        #include "../a/all.h"
        int main(void) {
            tidy();                       // @calls a_tidy
            malloc(1);                    // @calls - @open -
        }
    """)


def test_macros_are_symbols_with_calls_of_their_own(check):
    check("""
        === log.h
        #define LIMIT 10                                // @def LIMIT @symbol LIMIT macro
        #define LOG(emit) (write_line(), emit())        // @def LOG @calls write_line @open -
        #define say write_line
        #define each(item, list) for (item = list; item; item = 0)   // @def each
        void write_line(void);
        === log.c
        #include "log.h"
        void write_line(void) {}                        // @def write_line
        void emit(void) {}
        int count(void) { return LIMIT; }               // @def count @references LIMIT
        void run(int *item, int *list) {
            LOG(count());                               // @calls LOG count
            say();                                      // @calls write_line
            each(item, list) {                          // @calls each
                count();                                // @calls count
            }
            CAST(struct thing *, count());              // @calls count @open CAST
        }
    """)


def test_typedefs_fields_and_initialisers(check):
    check("""
        === device.h
        struct ops {                                    // @def ops
            int (*read)(void);                          // @def read_field
            union { int code; };                        // @def code
        };
        typedef struct { struct ops *ops; } device;     // @def device device @def ops_field ops
        typedef device *handle;                         // @def handle @references device
        enum mode { FAST };                             // @def FAST FAST
        === disk.c
        #include "device.h"
        struct other { int code; };
        static int disk_read(void) { return FAST; }     // @def disk_read @references FAST
        static struct ops table = {                     // @def table
            .read = disk_read,                          // @references disk_read @calls - @from table
        };
        int use(handle h) {                             // @references handle
            h->ops->read();                             // @calls read_field
            return h[0].ops->code;                      // @references ops_field code
        }
    """)


def test_all_branches_are_symbols_and_calls_go_to_the_one_for_linux(check):
    check("""
        === clock.c
        #if defined(_WIN32)
        static int now(void) { return 1; }      // @symbol now function
        #elif defined(__linux__) && !defined(SLOW)
        static int now(void) { return 2; }      // @def linux_now
        #else
        static int now(void) { return 3; }      // @symbol now~3 function
        #endif
        #if 0
        it's not code (
        #endif
        #ifdef WIDE
        long tick(long n) {
        #else
        int tick(int n) {                       // @def tick
        #endif
            return now();                       // @calls linux_now @from tick
        }
    """)


def test_a_header_can_choose_the_branch(check):
    check("""
        === config.h
        #ifndef CONFIG_H
        #define CONFIG_H
        #define THREADS 2
        #if THREADS > 1
        #define LOCKING
        #endif
        #endif
        === unused.h
        #define TRACING
        === lock.c
        #include "config.h"
        #ifdef LOCKING
        static void lock(void) {}               // @def real_lock
        #else
        static void lock(void) {}
        #endif
        #ifdef TRACING
        static void trace(void) {}
        #else
        static void trace(void) {}              // @def no_trace
        #endif
        void run(void) { lock(); trace(); }     // @calls real_lock no_trace
    """)


def test_export_and_attribute_macros(check):
    check("""
        === api.h
        LIB_API state *(lib_open) (int flags);
        LIB_EXPORT(int) lib_close(state *s) LIB_NOTHROW;
        === api.c
        #include "api.h"
        LIB_API state *lib_open(int flags) { return 0; }        // @def open @symbol lib_open function
        int WINAPI lib_close(state __user *s) { return 0; }     // @def close @symbol lib_close function
        static int __init start(void)                           // @symbol start function
        {
            return (int) SIZE(lib_close(lib_open(1)));          // @calls open close @open SIZE
        }
    """)


def test_compile_commands_choose_an_include_folder(check):
    command = {"directory": "/ci/app/build", "file": "../main.c", "arguments": ["cc", "-I", "../two", "../main.c"]}
    check(f"""
        === compile_commands.json
        {json.dumps([command])}
        === one/port.h
        static void wake(void) {{}}
        === two/port.h
        static void wake(void) {{}}         // @def two
        === main.c
        #include <port.h>                   // @imports two/port.h
        int main(void) {{ wake(); }}        // @calls two
        === other.c
        #include <port.h>                   // @imports -
        void other(void) {{ wake(); }}      // @calls - @open wake
    """)


def test_broken_files_keep_what_can_be_read(check):
    check("""
        === compile_commands.json
        [{"file":
        === broken.c
        #endif
        int first(void) { return 1; }           // @def first
        int second(void) { first(); int = ; }   // @calls first
        #if (
        int third(void) { /* never closed
    """)


def test_files_of_other_platforms_give_way(check):
    check("""
        === os.h
        #ifndef OS_LINUX_H
        #define OS_LINUX_H
        struct handle {
            COMMON_FIELDS
            PRIVATE_FIELDS
        };
        API int uptime(void);
        #endif
        MAYBE_UNUSED(static int spin(int *lock)) { return 0; }      // @def spin
        === aix-calls.h
        int sem_post(void *s);
        === aix.c
        #include "os.h"
        int uptime(void) { return 1; }          // @def aix
        int sem_post(void *s) { return 0; }
        === aix-extra.c
        #include "os.h"
        int extra(void) { return uptime(); }    // @calls aix
        === generic.c
        #include "os.h"
        int uptime(void) { return 2; }
        === linux-core.c
        #include "os.h"
        int uptime(void) { return 3; }          // @def linux
        === main.c
        #include "os.h"
        int main(void) { uptime(); spin(0); sem_post(0); }      // @calls linux spin
    """)


def test_feature_tests_and_aliases_in_a_header_choose_the_branch(check):
    check("""
        === port.h
        #define TARGET_WIDE 1
        #define TARGET_NARROW 0
        #define WIDE TARGET_WIDE
        #define NARROW TARGET_NARROW
        #define MY_HAS_BUILTIN(name) __has_builtin(name)
        #if MY_HAS_BUILTIN(__builtin_ctzll) && MY_GNUC_VERSION_CHECK(3, 4)
        #define COUNT __builtin_ctzll
        #endif
        #if MY_MSVC_VERSION_CHECK(18, 0)
        #define SCAN _BitScanForward
        #endif
        === match.c
        #include "port.h"
        #if defined(COUNT) && WIDE
        static int match(void) { return 1; }    // @def fast
        #else
        static int match(void) { return 2; }
        #endif
        #if defined(SCAN) || NARROW
        static int scan(void) { return 1; }
        #else
        static int scan(void) { return 2; }     // @def plain
        #endif
        int run(void) { return match() + scan(); }  // @calls fast plain
    """)


def test_a_fragment_sees_the_static_functions_of_the_one_file_that_includes_it(check):
    check("""
        === cluster.c
        static int cost(void) { return 1; }     // @def cost
        static int twice(void) { return 1; }
        #include "body_inc.h"
        === split.c
        static int twice(void) { return 2; }
        #include "body_inc.h"
        === stranger.c
        static int cost(void) { return 3; }
        static int apart(void) { return 3; }
        === body_inc.h
        static int sum(void) { return cost() + twice() + apart(); }  // @calls cost @open twice apart
    """)


def test_a_broken_compilation_database_is_reported_and_fails_nothing(check, client):
    root = check("""
        === compile_commands.json
        [{"file": 3}]
        === include/util.h
        int util(void);
        === util.c
        int util(void) { return 0; }            // @def util
        === main.c
        #include <util.h>
        int main(void) { return util(); }       // @calls util
    """)
    assert "not a compilation database" in str(client.status(root))
