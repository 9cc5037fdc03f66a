use tree_core::{Result, Tree, scene};

macro_rules! select {
    ($($pattern:pat = $event:expr => $then:block)*) => {
        $(if let $pattern = $event $then)*
    };
}

fn poll(tree: &mut Tree<u8>, event: Option<u8>) -> Result<()> {
    'frames: loop {
        scene!(tree, {
            create(spark);
            select! {
                Some(0) = event => { return Ok(()) }
                Some(1) = event => { continue 'frames }
                Some(2) = event => { return Err(tree_core::Error::other("fine")) }
                Some(3) = event => { let _ = event.map(|fine| { return fine }); }
                Some(5) = event => { match 1 { | 1 | 2 => return Ok(()), _ => {} } }
                Some(4) = event => { 'inner: loop { break 'inner } }
            }
        })?;
    }
}

fn main() {
    let _ = poll(&mut Tree::new(), None);
}
