"""How TypeScript's types decide where a call leads."""

STORES = """
        === stores.ts
        export class Disk { save() {} }          // @def disk save
        export class Cloud { save() {} }         // @def cloud save
"""


def test_declarations_are_symbols(check):
    check("""
        === a.ts
        export const LIMIT = 3;                  // @symbol LIMIT constant
        let count = 0;                           // @symbol count variable
        export const run = () => {};             // @symbol run function
        enum Colour { Red }                      // @symbol Colour enum Colour.Red constant
        type Shape = { area(): number };         // @symbol Shape type Shape.area method
        namespace A.B { export function f() {} } // @symbol A namespace A.B.f function
        interface Named { name: string }         // @symbol Named interface Named.name field
        class Box {
          constructor(private size: number) {}   // @symbol Box.constructor constructor Box.size field
          get empty() { return true; }           // @symbol Box.empty property
          #open = () => {};                      // @symbol Box.#open method
        }
        A.B.f();                                 // @calls a.ts#A.B.f
        const red = Colour.Red;                  // @references a.ts#Colour a.ts#Colour.Red
    """)


def test_signatures_docs_and_spans(check, client):
    root = check("""
        === a.ts
        function logged(...parts: unknown[]) {}  // @def logged

        /** Finds one. */
        export function find(id: number): string;
        export function find(id: string): string;
        export function find(id: unknown) { return ""; }
        class Users {
          /** Lists all. */
          @logged                                // @calls logged @from a.ts#Users.list
          async list(limit = 3): Promise<void> {}
        }
    """)
    symbols = {each["id"]: each for each in client.export(root) if each["type"] == "symbol"}
    assert set(symbols) == {"a.ts", "a.ts#logged", "a.ts#find", "a.ts#Users", "a.ts#Users.list"}
    spans = {name: (symbols[name]["start_line"], symbols[name]["end_line"]) for name in symbols}
    assert (spans["a.ts#find"], spans["a.ts#Users.list"]) == ((4, 6), (9, 10))
    assert symbols["a.ts#Users.list"]["signature"] == "async list(limit = 3): Promise<void>"
    assert (symbols["a.ts#find"]["doc"], symbols["a.ts#Users.list"]["doc"]) == ("Finds one.", "Lists all.")


def test_inheritance_statics_and_parameter_properties(check):
    check(
        STORES
        + """
        === a.ts
        import { Disk, Cloud } from "./stores";
        interface Job { run(): void }            // @def Job @def job_run run
        abstract class Base implements Job {     // @def Base @implements Job
          constructor(protected store: Disk, other: Cloud) {}   // @def init constructor
          run() {}                               // @def base_run @overrides job_run
          self() { return this; }                // @def self
        }
        class Copy extends Base {                // @def Copy @extends Base
          static run() {}                        // @def static_run @overrides -
          constructor() { super(null, null); }   // @calls init
          own() {                                // @def own
            this.store.save();                   // @calls disk
            this.other.save();                   // @calls -
            super.run();                         // @calls base_run
          }
        }
        new Copy().run();                        // @calls Copy base_run
        Copy.run();                              // @calls static_run
        Copy.own();                              // @calls -
        new Copy().self().own();                 // @calls Copy self own
        function start(job: Job) { job.run(); }  // @calls job_run
    """
    )


def test_generics_containers_and_callbacks(check):
    check(
        STORES
        + """
        === a.ts
        import { Disk, Cloud } from "./stores";
        declare function first<T>(items: T[]): T;                   // @def first
        declare function load(): Promise<Map<string, Cloud>>;
        declare function each(visit: (this: Cloud, disk: Disk) => void): void;
        async function f<S extends Disk>(disks: S[], byName: Record<string, Cloud>, unknown) {
          first(disks).save();                                      // @calls first disk
          disks.map((disk) => disk).forEach((disk) => disk.save()); // @calls disk
          const clouds = await load();
          for (const [, cloud] of clouds) cloud.save();             // @calls cloud
          byName.main.save();                                       // @calls cloud
          const [all] = await Promise.all([load()]);
          all.get("a")!.save();                                     // @calls cloud
          1 + disks[0]!.save();                                     // @calls disk
          unknown.save();                                           // @calls - @open save
          disks.push(disks[0]);                                     // @calls - @open -
          each(function (disk) {
            disk.save();                                            // @calls disk
            this.save();                                            // @calls cloud
          });
        }
    """
    )


def test_overloads_are_one_symbol_and_choose_the_result(check):
    check(
        STORES
        + """
        === a.ts
        import { Disk, Cloud } from "./stores";
        function open(path: string): Disk;       // @def open
        function open(port: number): Cloud;
        function open(where: any): any {}
        open("a").save();                        // @calls open disk
        open(80).save();                         // @calls open cloud
        interface Opener {
          open(): Disk;                          // @def member
          open(port: number): Cloud;
        }
        declare const opener: Opener;
        opener.open(1).save();                   // @calls member cloud
    """
    )


def test_narrowing_holds_only_where_the_test_passed(check):
    check(
        STORES
        + """
        === a.ts
        import { Disk, Cloud } from "./stores";
        declare function isCloud(value: unknown): value is Cloud;
        function f(store: unknown) {
          if (store instanceof Disk) {
            store.save();                        // @calls disk
          }
          store.save();                          // @calls -
          if (!isCloud(store)) return;
          store.save();                          // @calls cloud
        }
    """
    )


def test_literals_destructuring_and_computed_types(check):
    check(
        STORES
        + """
        === a.ts
        import { Disk, Cloud } from "./stores";
        interface Plugin { start(disk: Disk): void }                // @def start start
        const plugin: Plugin = {
          start(disk) { disk.save(); },                             // @calls disk @overrides start
        };
        function make() { return { disk: new Disk(), stop() {} }; } // @def stop stop
        const both = { ...make(), cloud: new Cloud() };
        const { disk, cloud: renamed } = both;
        disk.save(); both.stop();                                   // @calls disk stop
        renamed.save();                                             // @calls cloud
        function f(made: ReturnType<typeof make>, part: Partial<typeof both>["cloud"]) {
          made.disk.save();                                         // @calls disk
          part.save();                                              // @calls cloud
          { const made = part; made.save(); }                       // @calls cloud
        }
        function g(make: () => void) { make(); }                    // @calls -
    """
    )


def test_declarations_merge(check):
    check("""
        === a.ts
        export class Box {}                                  // @def Box
        export interface Box { open(): void }                // @def open open
        export namespace Box { export function of() {} }     // @def of of
        === b.ts
        import { Box } from "./a";
        declare module "./a" { interface Box { shut(): void } }   // @def shut shut
        const box = new Box();                               // @calls Box
        box.open(); box.shut(); Box.of();                    // @calls open shut of
        box.of();                                            // @calls -
    """)


def test_a_function_and_a_namespace_merge(check):
    check("""
        === a.ts
        export function parse(text: string) {}               // @def parse
        export namespace parse {
          export function all() {}                           // @def all
          export interface Options { check(): void }         // @def check check
          export class Reader {}                             // @def Reader
          function hidden() {}
        }
        export namespace parse { export function one() { all() } }   // @def one one @calls all
        export function pick(a: string): void;               // @def pick
        export function pick(a: number): void;
        export function pick(a: any) {}
        export namespace pick { export function last() {} }  // @def last last
        export function plain() {}
        parse(""); parse.all();                              // @calls parse all @instantiates -
        === b.ts
        import { parse, pick, plain } from "./a";
        parse(""); pick(1);                                  // @calls parse pick
        parse.all(); parse.one(); pick.last();               // @calls all one last @open -
        new parse.Reader();                                  // @instantiates Reader
        function use(options: parse.Options) { options.check() }     // @calls check
        parse.hidden(); plain.all();                         // @calls - @open hidden all
    """)


def test_components(check):
    check(
        STORES
        + """
        === ui.tsx
        import React, { memo, forwardRef } from "react";
        import { Disk } from "./stores";
        export function section() {}
        export const Badge = memo(function Inner({ disk }: { disk: Disk }) {   // @def Badge
          disk.save();                                                         // @calls disk @from Badge
        });
        export const Field = React.memo(forwardRef((props, ref) => <input />));   // @def Field
        export const List: React.FC<{ disk: Disk; onPick(disk: Disk): void }> = ({ disk }) => {   // @def List
          disk.save();                                                         // @calls disk
        };
        function Card() {}                                                     // @def Card
        export default memo(Card);
        === page.tsx
        import { useRef } from "react";
        import Card, * as ui from "./ui";
        import { Field, section } from "./ui";
        import { Cloud } from "./stores";
        function Page() {
          useRef<Cloud>(null).current.save();                                  // @calls cloud
          return <section><Field /><ui.Badge /><Card></Card></section>;        // @calls Field Badge Card
        }
    """
    )


def test_a_syntax_error_keeps_the_rest(check):
    check("""
        === a.ts
        export function before() {}              // @def before
        function broken() { const x = ; }
        export function after() { before(); }    // @calls before
    """)


def test_syntax_that_the_grammar_lacks_is_no_error(check, client):
    root = check(
        STORES
        + r"""
        === a.ts
        import { Disk, Cloud } from "./stores";
        export type * from "./stores";
        type Quoted = `\`${string}\``;
        interface Box<in out T> { get(): T }     // @def get get
        declare const open: {                    // @def open
          (): Box<Disk>
          /** With no semicolon above. */
          <T>(key: T): Box<Cloud>
        };
        open(1).get().save();                    // @calls open get cloud
        const same =
          <T>(value: T) => value;
        same(open()).get().save();               // @calls a.ts#same open get disk
    """
    )
    signatures = [each.get("signature") for each in client.export(root)]
    assert "interface Box<in out T>" in signatures
    assert "syntax error" not in repr(client.status(root))
