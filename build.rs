//! Rule packs and migrations are compiled in, and Cargo would not otherwise notice a new file among them.

fn main() {
    println!("cargo::rerun-if-changed=rules");
    println!("cargo::rerun-if-changed=migrations");
}
