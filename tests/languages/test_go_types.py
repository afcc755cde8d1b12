def test_receivers_and_promotion(check):
    check("""
        === a.go
        package p
        import "sync"
        type Base struct{ next *Base; hook func() }    // @def base Base @def hook hook
        type Middle struct{ *Base }                    // @def middle @extends base
        type Side struct{}                             // @def side
        type Top struct{ Middle; Side; sync.Mutex }    // @extends middle side
        type Copy Middle
        type Same = Middle
        type Loop struct{ *Loop }
        type A B
        type B A
        === b.go
        package p
        func (b *Base) Save() {}       // @def save @symbol Base.Save method
        func (b Base) Load() {}
        func (Side) Load() {}          // @def side_load
        func (Middle) Both() {}        // @def both
        func (Side) Both() {}
        func use(t *Top, c Copy, s Same, l Loop, a A) {
            t.Save()                   // @calls save
            t.Load()                   // @calls side_load
            t.Both()                   // @calls -
            t.Middle.Both()            // @calls both
            t.next.Save()              // @calls save
            t.hook()                   // @calls hook
            t.Lock()                   // @calls - @open -
            c.Save()                   // @calls save
            c.Both()                   // @calls - @open Both
            s.Both()                   // @calls both
            (*Base).Save(nil)          // @calls save
            (*Base)(nil).Save()        // @calls save
            l.Save(); a.Save()         // @calls -
        }
    """)


def test_results_containers_assertions_and_closures(check):
    check("""
        === a.go
        package p
        type User struct{ Name string }    // @def user User @def name Name
        type Key int
        type Users []*User
        type Maker func() *User
        const (
            First Key = iota
            Second                         // @def second
        )
        func (*User) Run() {}              // @def user_run
        func (Key) Run() {}                // @def key_run
        func both() (k Key, u *User) { return }
        func walk(yield func(Key, *User) bool) {}
        func one() {}                      // @def one
        func two() {}                      // @def two
        func use(all Users, byKey map[Key]User, queue chan *User, maker Maker, fs []Maker, x any, rest ...Key) {
            k, u := both()
            k.Run()                        // @calls key_run
            u.Run()                        // @calls user_run
            for i, each := range all[1:] {
                each.Run()                 // @calls user_run
                i.Run()                    // @calls -
            }
            for u := range byKey { u.Run() }           // @calls key_run
            for k := range queue { k.Run() }           // @calls user_run
            for _, k := range walk { k.Run() }         // @calls user_run
            if k, ok := byKey[0]; ok { k.Run() }       // @calls user_run
            select { case k := <-queue: k.Run() }      // @calls user_run
            rest[0].Run()                  // @calls key_run
            (2 * Second).Run()             // @calls key_run @references second
            maker().Run()                  // @calls user_run
            fs[k](nil).Run()               // @calls user_run
            append(all, nil)[0].Run()      // @calls user_run
            new(User).Run()                // @calls user_run
            x.(Key).Run()                  // @calls key_run
            switch v := x.(type) {
            case *User: v.Run()            // @calls user_run
            case Key, User: v.Run()        // @calls -
            default: v.Run()               // @calls -
            }
            go func(u Key) { u.Run() }(k)  // @calls key_run
            defer func() { u.Run() }()     // @calls user_run
            _ = &User{Name: ""}            // @instantiates user @references name
            _ = []User{{Name: ""}}         // @references user name
            _ = map[int]int{Second: 1}     // @references second
            f := one                       // @references one
            if x == nil { f = two }
            f()                            // @calls one two
        }
    """)


def test_generics(check):
    check("""
        === go.mod
        module example.com/p
        === a.go
        package p
        import ("iter"; "slices"; "sync/atomic"; "example.org/lru")
        type Runner interface{ Run() }     // @def runner Run
        type Job struct{}
        type Jobs []Job
        func (Job) Run() {}                // @def run
        type Box[T any] struct{ item T }
        type Crate struct{ Box[Job] }
        func (b *Box[E]) Get() E { return b.item }     // @def get
        func (b *Box[E]) All() iter.Seq[E] { return nil }
        func First[T any](all []T) T { return all[0] } // @def first
        func Zero[T any](n int) (zero T) { return }    // @def zero
        func Map[A, B any](a A, f func(A) B) B { return f(a) }     // @def map
        func Last[S ~[]E, E any](all S) E { return all[0] }        // @def last
        func Each[R Runner, S ~[]R](r R, s S) {
            r.Run()                        // @calls runner
            s[0].Run()                     // @calls runner
        }
        func use(b Box[Job], n Box[int], c Crate, jobs Jobs, p atomic.Pointer[Job], cache lru.Cache[Job]) {
            b.Get().Run()                  // @calls get run
            n.Get().Run()                  // @calls get
            c.Get().Run()                  // @calls get run
            c.item.Run()                   // @calls run
            First(jobs).Run()              // @calls first run
            Last(jobs).Run()               // @calls last run
            Zero[Job](1).Run()             // @calls zero run
            Zero[*Job](1).Run()            // @calls zero run
            Map(1, func(int) Job { return nil }).Run() // @calls map run
            Map[int, Job](1, nil).Run()    // @calls map run
            for job := range b.All() {
                job.Run()                  // @calls run
            }
            slices.Clone(jobs)[0].Run()    // @calls run
            p.Load().Run()                 // @calls run @open -
            cache.Get().Run()              // @calls - @open Run
        }
    """)
