def test_inheritance_and_overrides(check):
    check("""
        === shape.h
        struct Shape {                                  // @def Shape
            Shape(int sides) {}                         // @def make_shape
            virtual int area() const = 0;               // @def area
            virtual void draw(int scale);
            void name() {}                              // @def name
        };
        struct Square : public Shape {                  // @def Square @extends Shape
            Square() : Shape(4), side(1) {}             // @calls make_shape @open -
            int area() const { return 1; }              // @def square_area @overrides area
            void draw(int size) override;
            void draw(char* label) {}                   // @overrides -
            void name() {}                              // @overrides -
            int side;
        };
        === shape.cc
        #include "shape.h"                              // @imports shape.h
        void Shape::draw(int) {}                        // @def draw
        void Square::draw(int size) {                   // @overrides draw
            Shape::draw(size);                          // @calls draw
            this->area();                               // @calls square_area
        }
        void show(Shape* shape) {                       // @references Shape
            shape->area();                              // @calls area
            new Square();                               // @instantiates Square
            Shape triangle(3);                          // @instantiates Shape
            static_cast<Square*>(shape)->area();        // @calls square_area
        }
    """)


def test_overloads(check):
    check("""
        === put.h
        #include <string>
        struct Base {}; struct Derived : Base {};
        void put(int n, int width = 0);
        void put(const char* text);
        void put(const std::string& text);
        void put(Base* base);
        struct Box {
            int get() { return 1; }                     // @def get
            int get() const { return 1; }               // @def const_get
            void look() const { get(); }                // @calls const_get
            void keep(const Base& base) {}              // @def copy
            void keep(Base&& base) {}                   // @def move
        };
        === put.cc
        #include "put.h"
        using std::string;
        void put(int n, int width) {}                   // @def number
        void put(const char* text) {}                   // @def text
        void put(const string& text) {}                 // @def string
        void put(Base* base) {}                         // @def base
        === main.cc
        #include "put.h"
        void run(std::string name, Derived derived, Box& box, const Box& fixed) {
            put(1);                                     // @calls number
            put("a");                                   // @calls text
            put(name);                                  // @calls string
            put(&derived);                              // @calls base
            put(mystery);                               // @calls - @open put
            box.get();                                  // @calls get
            fixed.get();                                // @calls const_get
            box.keep(derived);                          // @calls copy
            box.keep(std::move(derived));               // @calls move
        }
    """)


def test_auto_smart_pointers_and_containers(check):
    check("""
        === main.cc
        struct Job { void run() {} void reset() {} };   // @def run run @def reset reset
        typedef std::vector<Job*> Jobs;
        void work(std::unique_ptr<Job> job, Jobs jobs, std::map<int, std::shared_ptr<Job>>& named, Job* many) {
            job->reset();                               // @calls reset
            job.reset();                                // @calls - @open -
            jobs[0]->run();                             // @calls run
            many[1].run();                              // @calls run
            for (auto* each : jobs) each->run();        // @calls run
            for (const auto& [key, each] : named) each->run();    // @calls run
            named.find(1)->second->run();               // @calls run
            Jobs::iterator first = jobs.begin();
            (*first)->run();                            // @calls run
            auto made = std::make_shared<Job>();
            made->run();                                // @calls run
            auto pick = [&](int n) { return jobs[n]; };
            pick(0)->run();                             // @calls run
            auto unknown = elsewhere();
            unknown->run();                             // @calls - @open run
        }
    """)


def test_templates_link_to_their_primary_definition(check):
    check("""
        === cell.h
        template <class T> class Cell {
        public:
            using Item = T;
            Item& get();
            void poke() { value.run(); }                // @calls - @open run
            T value;
        };
        template <class U> typename Cell<U>::Item& Cell<U>::get() { return value; }    // @def get
        template <> class Cell<bool> { public: bool get() { return true; } };
        template <class T> T* same(T* given) { return given; }      // @def same
        === main.cc
        #include "cell.h"
        struct Job { void run() {} };                   // @def run run
        void work(Cell<Job> cell, Job* job) {
            cell.get().run();                           // @calls get run
            cell.value.run();                           // @calls run
            same(job)->run();                           // @calls same run
        }
    """)


def test_a_constant_or_moved_object_is_called_as_a_plain_one_is(check):
    check("""
        === call.cc
        #include <utility>
        struct Result {};
        struct Maker {
            Result operator()(int n) const;
        };
        Result Maker::operator()(int n) const {}        // @def make
        void use(Maker plain, const Maker& constant) {
            auto a = plain(1);                          // @calls make
            auto b = constant(1);                       // @calls make
            auto c = std::move(plain)(1);               // @calls make
        }
    """)
