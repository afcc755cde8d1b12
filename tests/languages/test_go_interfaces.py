def test_method_sets_decide_by_names_and_types(check):
    check("""
        === go.mod
        module example.com/p
        === api/api.go
        package api
        type Item struct{}
        type Getter interface {            // @def getter
            Get(id string) (*Item, error)  // @def get
        }
        type Closer interface{ Close() }   // @def closer Closer @def close Close
        type Store interface{ Getter; Closer }     // @def store @extends getter closer
        type Sealed interface{ seal() }    // @def sealed Sealed
        type Anything interface{}
        type Number interface{ ~int; Close() }
        type Own int                       // @implements sealed
        func (Own) seal() {}
        func use(s Store) {
            s.Get("")                      // @calls get
        }
        === disk/disk.go
        package disk
        import other "example.com/p/api"
        type Item struct{}
        type ID = string
        type Disk struct{}                 // @implements getter
        func (*Disk) Get(ID) (item *other.Item, err error) { return }      // @overrides get
        type Part struct{}                 // @implements closer
        func (Part) Close() {}             // @overrides close
        type Whole struct{ Disk; Part }    // @implements getter closer store
        type ByValue struct{}              // @implements -
        func (ByValue) Get(string) (other.Item, error)     // @overrides -
        type Namesake struct{}             // @implements -
        func (Namesake) Get(string) (*Item, error)
        func (Namesake) Close() error
        func (Namesake) seal()
    """)


def test_promoted_generic_and_outside_methods(check):
    check("""
        === a.go
        package p
        import ("io"; "example.org/plugin")
        type Pair interface {              // @def pair
            Left()                         // @def left
            Right()
        }
        type Half struct{}                 // @implements -
        func (Half) Left() {}              // @overrides left
        type Full struct{ Half }           // @implements pair
        func (Full) Right() {}
        type Hidden struct{ Full; Right int }      // @implements -

        type Source[T any] interface{ Next() T }   // @def source Source
        type Lines struct{}                // @implements source
        func (Lines) Next() *string

        type Named interface{ io.Closer; Name() string }   // @def named Named
        type Duplex interface{ io.Reader; io.Closer }      // @def duplex
        type File struct{ io.ReadCloser }  // @implements named duplex
        func (File) Name() string
        type Person struct{}               // @implements -
        func (Person) Name() string

        type Plugin interface{ plugin.Base; Start() }      // @def plugin Plugin
        type Vouched struct{}              // @implements plugin
        func (*Vouched) Start()
        var _ Plugin = (*Vouched)(nil)
        type Engine struct{}               // @implements -
        func (*Engine) Start()
    """)


def test_an_edit_to_one_of_very_many_methods_is_noticed(workspace, client):
    names = [f"M{n}" for n in range(200)]
    root = workspace(
        {
            "go.mod": "module m\n",
            "api.go": "package p\ntype I interface {\n" + "".join(f"{name}()\n" for name in names) + "}\n",
            "type.go": "package p\ntype T struct{}\n",
            "most.go": "package p\n" + "".join(f"func (T) {name}() {{}}\n" for name in names[1:]),
            "one.go": "package p\nfunc (T) M0() {}\n",
        }
    )

    def count(kind):
        return sum(record.get("kind") == kind for record in client.export(root))

    assert (count("implements"), count("overrides")) == (1, 200)
    (root / "one.go").write_text("package p\nfunc (T) M0(extra int) {}\n")
    assert (count("implements"), count("overrides")) == (0, 0)
