"""A C# solution in which most edits change where other files' calls lead."""


def _project(items):
    return f"<Project><ItemGroup>{items}</ItemGroup></Project>"


FILES = {
    "App/App.csproj": [
        _project('<ProjectReference Include="../Core/Core.csproj"/>'),
        _project('<ProjectReference Include="../Old/Legacy.csproj"/><Using Include="Shop.More"/>'),
        "<Project",
    ],
    "Core/Core.csproj": [_project(""), _project('<Compile Remove="Item.cs"/>')],
    "Old/Legacy.csproj": [_project("")],
    "Old/Item.cs": ["namespace Shop; public class Item { public int Price() => 1; }", ""],
    "Core/Item.cs": [
        "namespace Shop; public class Item { public int Price() => 1; }",
        "namespace Shop; public record Item(long Cost);",
        "namespace Other; public class Item : Shop.Store { void Broken( }",
    ],
    "Core/Store.cs": [
        "namespace Shop; public partial class Store { public void Save(object o) { Load().Price(); } }",
        "namespace Shop; public partial class Store : Base<Item> { public override void Save(Item i) {} }",
        "namespace Shop; public class Store { public void Save(long n) {} }",
    ],
    "Core/Store.Data.cs": [
        "namespace Shop; public partial class Store { public Item Load() => new(); }",
        "namespace Shop; public partial class Store : Base<Store> { public void Each(Action<Item> a) {} }",
    ],
    "Core/Base.cs": [
        "namespace Shop; public class Base<T> { public T Load() {} public virtual void Save(T t) {} }",
        "namespace Shop; public interface Base<T> { void Save(T t); void Each(Action<T> a); }",
    ],
    "Core/More.cs": [
        "namespace Shop.More; public static class More { public static void Each(this Store s, Action<Item> a) {} }",
        "namespace Shop; public static class More { public static long Price<T>(this T any) => 1; }",
        "namespace Shop.More; public static class More { public static void Save(this Store s, int n) {} }",
    ],
    "App/Usings.cs": ["global using Shop.More;", "", "global using Item = Shop.Store;"],
    "App/Main.cs": [
        "using Shop;\nclass Main : Store {\nvoid Go(Item item) {\nSave(Load());\nthis.Save(item.Price());\n"
        "this.Each(it => it.Price());\n}\n}\n",
        "var store = new Shop.Store();\nstore.Save(store.Load().Price());\nstore.Each(it => store.Save(it));\n",
    ],
}
