"""A C++ project in which most edits change where other files' calls lead."""

FILES = {
    "include/base.h": [
        "namespace shop { struct Base { virtual void save(int n); void load(); }; }\n",
        "namespace shop { struct Base { void save(int n) {} virtual void save(const char* s) = 0; }; }\n",
        "namespace old { struct Base { virtual void load() {} }; }\nnamespace shop { using namespace old; }\n",
        "struct Base { int save; };\n",
    ],
    "include/store.h": [
        '#include "base.h"\nnamespace shop { class API Store : public Base { public: void save(int); };\n'
        "std::unique_ptr<Store> make(); }\n",
        '#include "base.h"\nnamespace shop { typedef Base Store; Store* make(int n = 0); }\n',
        "namespace shop { template <class T> struct Box { T* operator->(); };\n"
        "struct Store { struct Part; Part* part; void save(int); }; Box<Store> make(); }\n",
    ],
    "src/base.cc": [
        '#include "base.h"\nvoid shop::Base::save(int n) { load(); }\nvoid shop::Base::load() {}\n',
        '#include "base.h"\nusing namespace shop;\n\nvoid Base::load() { save("a"); }\n',
        "namespace shop { void broken( {\n",
    ],
    "src/store.cc": [
        '#include "store.h"\nnamespace shop { void Store::save(int n) { Base::save(n); }\n'
        "std::unique_ptr<Store> make() { return new Store; } }\n",
        '#include "store.h"\nnamespace shop { struct Store::Part { void load() {} };\n'
        "void Store::save(int) { part->load(); } Store* make(int n) {} }\n",
    ],
    "app/main.cc": [
        '#include "store.h"\nint main() { auto store = shop::make(); store->save(1); store->load(); }\n',
        '#include "store.h"\nusing namespace shop;\nstruct Mine : Store { void save(int) { load(); } };\n'
        'int main() { make()->save("a"); }\n',
    ],
}
