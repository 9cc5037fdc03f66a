use tree_core::path;

fn main() {
    let _ = path!(tree_foreign::Sign, board.nial);
}
