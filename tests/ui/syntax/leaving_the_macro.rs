use tree_core::{Tree, scene};

fn main() {
    let mut tree = Tree::<u32>::new();
    'frames: for frame in 0..3 {
        let _ = scene!(tree, {
            create([frame]);
            match frame {
                0 => continue,
                1 => break 'frames,
                _ => return,
            }
        });
        continue 'frames;
    }
}
