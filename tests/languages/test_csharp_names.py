def test_namespaces_usings_and_projects(check):
    check("""
        === Lib/Lib.csproj
        <Project/>
        === Lib/Tools.cs
        namespace Shop.Tools
        {
            public class Tool { public static void Run() {} }         // @def run Run @def tool
            public class Tool<T> { public static void Run() {} }      // @def generic_run Run
            public static class Calc { public static int Twice(int n) => n; }   // @def twice Twice
            namespace Deep { public class Probe {} }                  // @def probe
        }
        namespace Shop { public class Near {} }                       // @def near
        namespace Shop { class AuditedAttribute : System.Attribute {} }   // @def audited
        namespace Everywhere { public class Clock {} }                // @def clock
        namespace ByProject { public class Timer {} }                 // @def timer
        namespace Unused { public class Hidden {} }
        === Other/Other.csproj
        <Project/>
        === Other/Tools.cs
        global using Unused;
        namespace Shop.Tools;
        public class Tool { public static void Run() {} }
        === App/App.csproj
        <Project><ItemGroup>
          <ProjectReference Include="..\\Lib\\Lib.csproj" /><Using Include="ByProject" />
        </ItemGroup></Project>
        === App/Usings.cs
        global using Everywhere;
        global using Sonde = Shop.Tools.Deep.Probe;
        === App/Main.cs
        using Shop.Tools;                       // @imports Lib/Tools.cs
        using static Shop.Tools.Calc;
        using Alias = Shop.Tools.Tool;
        namespace Shop.App;
        [Audited]                               // @references audited @calls - @open -
        class Main
        {
            void Go(dynamic any)
            {
                Tool.Run();                     // @calls run @references tool
                Tool<int>.Run();                // @calls generic_run
                Alias.Run();                    // @calls run
                global::Shop.Tools.Tool.Run();  // @calls run
                Twice(1);                       // @calls twice
                new Near(); new Clock(); new Timer();   // @instantiates near clock timer
                new Tools.Deep.Probe();         // @instantiates probe
                new Sonde();                    // @instantiates probe
                new Deep.Probe(); new Hidden(); // @calls - @open -
                Console.WriteLine(int.Parse("1"));      // @calls - @open -
                any.Run();                      // @calls - @open Run
            }
        }
        === App/Program.cs
        var clock = Make();                     // @calls make
        Clock Make() => new();                  // @def make @instantiates clock
    """)


def test_parts_inheritance_and_overrides(check):
    check("""
        === Base.cs
        interface IStore<T> { void Save(T item); int Count { get; } }  // @def store @def i_save Save @def i_count Count
        interface IClose { void Close(); }              // @def closer @def i_close Close
        partial class Base                              // @def base
        {
            public Base(int n) {}                       // @def base_int
            public Base(string s) : this(1) {}          // @def base_text @calls base_int
            public virtual void Load() {}               // @def base_load
            public virtual void Hide() {}
        }
        === Store.Data.cs
        partial class Store : Base                      // @extends base @implements -
        {
            private Item _item;
            public void Save(Item item) { }             // @def save @overrides i_save
            public void Save(int id) { }                // @overrides -
            partial void Changed() { }                  // @def changed
        }
        === Store.cs
        class Item { public void Use() {} }             // @def use Use
        partial class Store : IStore<Item>, IClose      // @def whole @implements store closer @extends -
        {
            public Store() : base("a") {}               // @calls base_text
            public int Count => 1;                      // @overrides i_count
            void IClose.Close() {}                      // @overrides i_close
            public new void Hide() {}                   // @overrides -
            partial void Changed();
            public override void Load()                 // @def load @overrides base_load
            {
                base.Load();                            // @calls base_load
                _item.Use(); Changed();                 // @calls use changed
                new Store().Save(_item);                // @calls whole save
                ((IStore<Item>)this).Save(_item);       // @calls i_save
            }
        }
    """)


def test_conditional_code_and_broken_syntax(check):
    check("""
        === A.cs
        class A
        {
        #if DEBUG && !(X || Y)
            void Log() {}                       // @symbol A.Log method
        #else
            void Log() {}                       // @def log
        #endif
            void Go() { Log(); }                // @calls log
        }
        === B.cs
        #if OLD
        class B : Missing {
        #else
        class B : A {                           // @extends A.cs#A
        #endif
        }
        === C.cs
        class C
        {
            void Broken() { var x = = 1; }
            void Whole() { new A(); }           // @instantiates A.cs#A
        }
    """)


def test_signatures_and_docs(workspace, client):
    source = """class A {
        /// <summary>Finds a <see cref="User"/> &amp; more.</summary>
        /// <param name="id">Its key.</param>
        [Obsolete]
        public async Task<User> Find(int id) { }
    }"""
    (found,) = [each for each in client.export(workspace({"A.cs": source})) if each.get("name") == "Find"]
    assert found["signature"] == "public async Task<User> Find(int id)"
    assert found["doc"] == "Finds a User & more.\nid: Its key."
    assert found["start_line"] == 4


def test_a_test_projects_folder_holds_test_code(workspace, client):
    root = workspace({f"{folder}/Maker.cs": "class Maker {}" for folder in ("Shop.UnitTests", "Shop.Contests")})
    found = client.search("Maker", project=root, kind="class").results
    assert {each.file: each.is_test for each in found} == {
        "Shop.UnitTests/Maker.cs": True,
        "Shop.Contests/Maker.cs": False,
    }
