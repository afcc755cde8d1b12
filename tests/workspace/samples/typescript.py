"""A TypeScript and JavaScript monorepo in which most edits change where other files' calls lead."""

FILES = {
    "package.json": ['{"workspaces": ["packages/*"]}', '{"workspaces": ["app"]}', "{"],
    "tsconfig.json": [
        '{"extends": "./config/base.json"}',
        '{"compilerOptions": {"paths": {"@/*": ["packages/store/src/*"]}}}',
        '{"compilerOptions": {"baseUrl": "app"}, // a comment\n}',
    ],
    "config/base.json": [
        '{"compilerOptions": {"paths": {"@/*": ["../app/*"]}}}',
        '{"compilerOptions": {"paths": {"@/*": ["../lib/*", "../app/*"]}}}',
    ],
    "packages/store/package.json": [
        '{"name": "store", "main": "dist/index.js"}',
        '{"name": "store", "exports": {".": "./src/disk.ts"}}',
        '{"name": "other"}',
    ],
    "packages/store/src/index.ts": [
        'export * from "./disk";\nexport * from "./base";\n',
        'export { Base as Disk } from "./base";\nexport { open } from "./disk.js";\n',
        'export * from "./index";\nexport * from "../../../lib/money";\n',
    ],
    "packages/store/src/base.ts": [
        "export class Base { save() { return this; } load() {} }\n",
        "export class Base { load() {} }\nexport interface Base { save(): Base }\n",
        'import { Disk } from "./disk";\nexport class Base extends Disk {}\n',
        "export class Base { static save() {} load( {\n",
    ],
    "packages/store/src/disk.ts": [
        'import { Base } from "./base";\nexport class Disk extends Base { load() {} }\n'
        "export function open() { return new Disk(); }\n",
        'import { Base } from "./base";\nexport class Disk { save() {} }\nexport const open = (): Base => null;\n',
        "\nexport const open = () => ({ save() {}, load: open });\n",
    ],
    "lib/money.js": [
        "exports.round = function () {};\n",
        'module.exports = { round: require("store").open };\n',
        "function Money() {}\nMoney.prototype.save = function () {};\nexports.round = () => new Money();\n",
    ],
    "lib/patch.js": [
        'const { Disk } = require("store");\nDisk.prototype.wipe = function () { this.save(); };\n',
        'const { Base } = require("store");\n/** @param {Base} b */\nBase.prototype.wipe = (b) => b.load();\n',
        "function track() {}\n",
    ],
    "app/money.ts": ["export function round() {}\n", 'export { open as round } from "store";\n'],
    "app/globals.d.ts": ["declare function track(): void;\n", 'declare const track: typeof import("store").open;\n'],
    "app/page.tsx": [
        'import { open, Disk } from "store";\nimport { round } from "@/money";\n'
        "export function Page() { open().save().load(); new Disk().wipe(); round().save(); track(); }\n",
        'import * as store from "store";\nimport { round } from "money";\n'
        "export const Page = () => { [store.open()].forEach((each) => each.load()); return round(); };\n",
    ],
    "app/main.tsx": ['import { Page } from "./page";\nconst page = <Page />;\nPage().save();\n'],
}
