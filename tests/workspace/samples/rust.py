"""A Cargo workspace in which most edits change where other files' calls lead."""

_APP = '[package]\nname = "app"\nedition = "2021"\n[dependencies]\n'

FILES = {
    "app/Cargo.toml": [
        _APP + 'store = { path = "../store" }\n',
        _APP + 'store = "1"\n',
        _APP + 'db = { package = "store", path = "../store" }\n',
        "[package\n",
    ],
    "app/src/main.rs": [
        "use store::{open, Save};\nmod report;\nfn main() { open().save(); open().load(); report::show(); }\n",
        "#[macro_use]\nextern crate store;\nuse store::*;\nmod report;\nfn main() { opened!().load(); speed(); }\n",
        "use db as store;\nuse store::open;\nfn main() { open().save(); open().load(); }\n",
    ],
    "app/src/report.rs": [
        "use super::*;\npub fn show() { open().load(); open().save(); }\n",
        "pub fn show() { store::open().rows().for_each(|row| row.print()); store::speed(); }\n",
    ],
    "store/Cargo.toml": [
        '[package]\nname = "store"\nedition = "2021"\n',
        '[package]\nname = "store"\n[features]\ndefault = ["fast"]\n',
        '[package]\nname = "store"\nedition = "2021"\n[lib]\npath = "src/disk/mod.rs"\n',
    ],
    "store/src/lib.rs": [
        "mod disk;\nmod impls;\nmod traits;\npub use disk::*;\npub use traits::Save;\n",
        "mod disk;\nmod traits;\npub use disk::{open, Disk};\npub use traits::*;\n",
        '#[path = "disk/row.rs"]\nmod disk;\nmod impls;\nmod traits;\npub use self::{disk::*, traits::*};\n',
    ],
    "store/src/traits.rs": [
        "pub trait Save { fn save(&self) {} }\n#[macro_export]\nmacro_rules! opened { () => { $crate::open() } }\n",
        "pub trait Save { fn save(&self); fn load(&self) {} }\nimpl<T> Save for T { fn save(&self) {} }\n",
        "pub trait Save { fn save(&self) { self.\n",
    ],
    "store/src/impls.rs": [
        "use crate::{Disk, Save};\nimpl Save for Disk { fn save(&self) { self.load() } }\n",
        "impl crate::Save for crate::Disk {}\nimpl crate::Disk { pub fn save(&self) {} }\n",
        "use crate::disk::row::Row;\nimpl std::ops::Deref for crate::Disk { type Target = Row; }\n",
    ],
    "store/src/disk/mod.rs": [
        "pub mod row;\npub struct Disk;\npub fn open() -> Disk { Disk }\n"
        "impl Disk { pub fn load(&self) {} pub fn rows(&self) -> impl Iterator<Item = row::Row> {} }\n",
        "pub mod row;\npub struct Disk;\npub fn open() -> Box<Disk> { todo!() }\n"
        '#[cfg(feature = "fast")]\npub fn speed() {}\n#[cfg(not(feature = "fast"))]\npub fn speed() {}\n',
        "pub mod row;\npub use row::{open, Row as Disk};\n",
    ],
    "store/src/disk/row.rs": [
        "pub struct Row;\nimpl Row { pub fn print(&self) {} pub fn load(&self) {} }\npub fn open() -> Row { Row }\n",
        "pub struct Row;\npub fn open() -> super::Disk { super::open() }\n",
    ],
}
