//! Finding a free name for a copy: `oak_2` for `oak`, and `door_008` for `door_007`.

use super::MAX_NAME_LEN;

/// How many numbers are tried one by one, before the search begins to leap.
const NUMBERS_IN_TURN: u64 = 32;

/// Returns a name like `name` for which `is_free` is true.
///
/// It counts on from the name's own number. In a long run of taken numbers it finds the end by
/// bisection, so making many copies is not quadratic. It may then pass over a gap in that run.
pub(crate) fn free_name_like(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let numbered =
        name.rsplit_once('_').filter(|(_, end)| end.bytes().all(|it| it.is_ascii_digit()));
    let numbered =
        numbered.and_then(|(stem, end)| Some((stem, end.parse::<u32>().ok()?, end.len())));
    let (stem, own, width) = numbered.unwrap_or((name, 1, 1));
    // Room for the largest number.
    let (width, room) = (width.min(20), MAX_NAME_LEN - 21);
    let stem =
        &stem[..(0..=room.min(stem.len())).rfind(|&at| stem.is_char_boundary(at)).unwrap_or(0)];
    let name = |number: u64| format!("{stem}_{number:0width$}");

    let (mut taken, mut leap) = (u64::from(own), 1);
    while !is_free(&name(taken + leap)) {
        taken += leap;
        let is_leaping = taken - u64::from(own) >= NUMBERS_IN_TURN;
        leap = if is_leaping && leap < 1 << 32 { 2 * leap } else { leap };
    }
    while leap > 1 {
        leap /= 2;
        if !is_free(&name(taken + leap)) {
            taken += leap;
        }
    }
    name(taken + 1)
}
