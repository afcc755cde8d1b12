"""How TypeScript's imports find their files and names."""


def test_barrels_defaults_and_aliases_lead_to_the_definition(check):
    check("""
        === text/pad.ts
        export function pad() {}                             // @def pad
        export default function slug() {}                    // @def slug
        function hidden() {}
        === text/index.ts
        export * from "./pad";                               // @imports text/pad.ts
        export { default as slugify } from "./pad";          // @references slug
        export * as all from "./pad";
        === old.ts
        export function pad() {}
        === main.ts
        import { pad as fill, slugify, all, hidden } from "./text";   // @imports text/index.ts @references pad slug
        import starred, * as text from "./text/index.js";
        import legacy = require("./text/pad");
        fill();                                              // @calls pad
        slugify();                                           // @calls slug
        all.pad();                                           // @calls pad
        text.pad();                                          // @calls pad
        legacy.pad();                                        // @calls pad
        hidden();                                            // @calls - @open hidden
        starred();                                           // @calls - @open starred
        async function later() {
          const { pad } = await import("./text/pad");        // @imports text/pad.ts
          pad();                                             // @calls pad
        }
    """)


def test_every_extension_is_found_by_its_compiled_name(check):
    check("""
        === a.mts
        export function a() {}                   // @def a
        === b.cts
        function b() {}                          // @def b
        export = b;
        === c.tsx
        export const c = () => <p />;            // @def c
        === d.d.ts
        export declare function d(): void;       // @def d
        === e.mjs
        export function e() {}                   // @def e
        === main.ts
        import { a } from "./a.mjs";
        import b from "./b.cjs";
        import { c } from "./c.js";
        import { d } from "./d";
        import { e } from "./e.mjs";
        import { a as wrong } from "./a.cjs";    // @imports -
        a(); b(); c(); d(); e();                 // @calls a b c d e
        wrong();                                 // @calls -
    """)


def test_the_nearest_tsconfig_gives_paths_through_extends_and_references(check):
    check("""
        === config/base.json
        { /* shared */ "compilerOptions": { "paths": { "@/*": ["../missing/*", "../src/*"], }, }, }
        === tsconfig.json
        { "extends": ["./config/base"] }
        === src/money.ts
        export function price() {}               // @def price
        === src/cart.ts
        import { price } from "@/money";
        import { price as outside } from "money";
        price();                                 // @calls price
        outside();                               // @calls - @open -
        === site/tsconfig.json
        { "references": [{ "path": "./tsconfig.app.json" }] }
        === site/tsconfig.app.json
        { "compilerOptions": { "baseUrl": "app" } }
        === site/app/money.ts
        export function price() {}               // @def site_price
        === site/app/page.ts
        import { price } from "money";
        import { price as unmapped } from "@/money";
        price();                                 // @calls site_price
        unmapped();                              // @calls - @open unmapped
    """)


def test_workspace_packages_lead_to_their_sources(check):
    check("""
        === package.json
        { "workspaces": ["packages/*"] }
        === packages/ui/package.json
        { "name": "@shop/ui", "imports": { "#theme": "./src/theme.ts" },
          "exports": { ".": { "types": "./dist/index.d.ts", "import": "./dist/esm/index.js" },
                       "./icons/*": "./src/svg/*.ts" } }
        === packages/ui/src/index.ts
        import { theme } from "#theme";
        export function button() { theme(); }    // @def button @calls theme
        === packages/ui/src/theme.ts
        export function theme() {}               // @def theme
        === packages/ui/src/svg/star.ts
        export function star() {}                // @def star
        === fixtures/lodash/package.json
        { "name": "lodash" }
        === fixtures/lodash/index.js
        export function chunk() {}
        === packages/app/main.ts
        import { button } from "@shop/ui";
        import { star } from "@shop/ui/icons/star";
        import { chunk } from "lodash";
        button(); star();                        // @calls button star
        chunk();                                 // @calls - @open -
    """)


def test_pnpm_workspaces_and_a_malformed_manifest(check):
    check("""
        === pnpm-workspace.yaml
        packages:
          - 'libs/**'
        === tsconfig.json
        { "compilerOptions": { "paths": 3, "baseUrl": [
        === libs/core/log/package.json
        { "name": "log", "main": "lib/main.js", "exports": 7 }
        === libs/core/log/src/main.ts
        export function log() {}                 // @def log
        === app.ts
        import { log } from "log";
        log();                                   // @calls log
    """)


def test_only_scripts_and_declare_global_make_global_names(check):
    check("""
        === env.d.ts
        declare function track(): void;          // @def track
        === setup.ts
        export function local() {}
        export class Bus { send() {} }           // @def send send
        declare global { interface Window { bus: Bus } }
        === one.js
        function start() {}
        === two.js
        function start() {}
        === main.ts
        export {};
        track();                                 // @calls track
        window.bus.send();                       // @calls send
        local();                                 // @calls -
        start();                                 // @calls - @open start
    """)
