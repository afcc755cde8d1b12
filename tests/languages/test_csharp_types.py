def test_extension_methods_by_scope_receiver_and_arguments(check):
    check("""
        === Model.cs
        namespace Shop;
        public interface IPriced {}
        public class Order : IPriced { public void Send() {} public int Size { get; } }   // @def send Send
        public class Coupon { public void Apply() {} }                                   // @def apply Apply
        public static class Near { public static void Rank(this Order o) {} }            // @def near_rank Rank
        === Extensions.cs
        namespace Shop.Extensions;
        public static class Used
        {
            public static void Show(this IPriced p) {}                  // @def show_priced
            public static void Show(this Order o) {}                    // @def show_order
            public static void Show(this Coupon c) {}                   // @def show_coupon
            public static void Send(this Order o) {}
            public static void Send(this Order o, int times) {}         // @def send_times
            public static void Size(this Order o, int n) {}             // @def size
            public static void Rank(this Order o) {}
            public static T Tap<T>(this T any) => any;                  // @def tap
            public static void Total<T>(this T any) where T : IPriced {}    // @def total
            public static void Sum(this IEnumerable<Order> orders) {}   // @def sum
            public static string Slug(this string text) => text;        // @def slug
            public static void Wire(this IServiceCollection s) {}       // @def wire
            extension(Coupon coupon) { public void Redeem() => coupon.Apply(); }    // @def redeem Redeem @calls apply
        }
        === Unused.cs
        namespace Elsewhere;
        public static class Unused { public static void Lost(this Shop.Order o) {} }
        === Main.cs
        using Shop.Extensions;
        namespace Shop;
        class Main
        {
            void Go(Order order, IPriced priced, Coupon coupon, IServiceCollection services, Builder builder)
            {
                order.Show();                       // @calls show_order
                priced?.Show();                     // @calls show_priced
                Used.Show(coupon);                  // @calls show_coupon
                order.Send();                       // @calls send
                order.Send(2);                      // @calls send_times
                order.Size(2);                      // @calls size
                order.Rank();                       // @calls near_rank
                coupon.Tap().Apply();               // @calls tap apply
                Used.Tap(coupon).Apply();           // @calls tap apply
                order.Total();                      // @calls total
                coupon.Total(); order.Lost();       // @calls - @open Total Lost
                new List<Order>().Sum();            // @calls sum
                new List<Coupon>().Sum();           // @calls - @open -
                "A b".Trim().Slug();                // @calls slug
                services.Wire();                    // @calls wire
                builder.Wire();                     // @calls - @open Wire
                coupon.Redeem();                    // @calls redeem
            }
        }
    """)


def test_overloads(check):
    check("""
        === A.cs
        class Animal {} class Dog : Animal {}
        struct Id { public static implicit operator Id(Dog dog) => default; }
        class A
        {
            void F(int n) {}                        // @def f_int
            void F(double n) {}                     // @def f_double
            void F(Animal a) {}                     // @def f_animal
            void F(object o) {}                     // @def f_object
            void F(string s, params int[] rest) {}  // @def f_rest
            void G<T>(T any) {}                     // @def g_generic
            void G(Animal a, bool loud = false) {}  // @def g_animal
            void H(Id id) {}                        // @def h_id
            void H(string s) {}                     // @def h_text
            void L(Action<Dog> a) {}                // @def l_action
            void L(Func<Dog, bool> f) {}            // @def l_test
            void L(Func<Dog, string> f) {}          // @def l_text
            void N(int n) {}                        // @def n_plain
            void N(int? n) {}                       // @def n_nullable
            void Add(Action<A> each) {}             // @def add
            void K(ConsoleKey key) {}               // @def k_key
            void K(ConsoleKeyInfo info) {}
            void Go(Dog dog, Animal animal, Outside outside, int? maybe)
            {
                F(1 + 2);                           // @calls f_int
                F(1L);                              // @calls f_double
                F(dog);                             // @calls f_animal
                F(true);                            // @calls f_object
                F("a"); F("a", 1, 2);               // @calls f_rest
                G(dog);                             // @calls g_generic
                G(animal, loud: true);              // @calls g_animal
                H(dog);                             // @calls h_id
                H($"{dog}");                        // @calls h_text
                L(d => { });                        // @calls l_action
                L(d => d == null);                  // @calls l_test
                L(d => "a");                        // @calls l_text
                N(maybe); N(null);                  // @calls n_nullable
                N(maybe ?? 1); N(maybe.Value);      // @calls n_plain
                new A { a => a.N(1) };              // @calls A.cs#A add n_plain
                K(ConsoleKey.Enter);                // @calls k_key
                F(outside.Value);                   // @calls - @open F
            }
        }
    """)


def test_types_flow_through_members_generics_and_patterns(check):
    check("""
        === A.cs
        class User { public void Greet() {} public User Boss { get; set; } }   // @def greet Greet @def boss Boss
        class Decoy { public void Greet() {} }
        record Pair(User First, Decoy Second);                  // @def first First
        class Repo<T>
        {
            public Task<T> Find() => null;                      // @def find
            public T this[int i] => default;                    // @def indexer
        }
        delegate void Visit(User user);                         // @def visit
        class Service(Repo<User> repo, Dictionary<string, User> byName)
        {
            (User Lead, int Size) Team() => default;            // @def team
            async Task Go(List<User> users, object any, Pair pair)
            {
                var found = await repo.Find().ConfigureAwait(false);    // @calls find
                found?.Boss!.Greet();                           // @calls greet @references boss
                repo[0].Greet();                                // @calls greet @references indexer
                pair.First.Greet();                             // @calls greet @references first
                var (one, _) = pair; one.Greet();               // @calls greet
                Team().Lead.Greet();                            // @calls team greet
                foreach (var (_, each) in byName) each.Greet(); // @calls greet
                if (byName.TryGetValue("a", out var named)) named.Greet();      // @calls greet @open -
                users.Where(u => u != null).Select(u => new { u.Boss }).First().Boss.Greet();   // @calls greet @open -
                (from u in users select u.Boss).First().Greet();        // @calls greet
                if (any is User { Boss: var chief }) chief.Greet();     // @calls greet
                Visit callback = u => u.Greet();                // @calls greet
                callback(new() { Boss = null });                // @calls visit A.cs#User @references boss
                { var found2 = new Decoy(); }
                found2.Greet();                                 // @calls - @open Greet
            }
        }
    """)
