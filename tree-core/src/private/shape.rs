//! The types that every prefab's shape is made with. No value of any of them ever exists: they
//! appear only in dead code, whose type errors are the point.

use std::marker::PhantomData;
use std::ops::Deref;

use super::unknown;

/// One node of a shape.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the shape of a prefab",
    label = "expected the name of a `#[prefab]` function",
    note = "a prefab has a shape if it is a free function whose name starts with a capital"
)]
pub trait Shape {
    /// The fields that have names of their own below them. Each has a [`Field`], counted from 1.
    const FIELDS: &'static [&'static str];
    /// Where a name that it lacks is looked for.
    type Next: Shape;
    /// What stands for it at the end of a chain.
    type Chain: Shape;
}

pub fn shape<S: 'static>() -> &'static S {
    unknown()
}

/// The shape of a node that the body mounts one more prefab on.
pub fn over<S: Prefixed>(_: &S::Tail) -> &S {
    unknown()
}

/// The top of a prefab's shape, which goes in front of the shape `Tail`.
pub trait Prefixed {
    type Tail;
}

/// One `mount` in a prefab. `Over` is its shape in front of `Tail`, or just `Tail` if it has none.
pub trait Mounted {
    type Over<Tail: Shape>: Shape;
}

macro_rules! has_no_fields {
    ($([$($params:tt)*] $shape:ty => $chain:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($params)*> Shape for $shape {
            const FIELDS: &'static [&'static str] = &[];
            type Next = End;
            type Chain = $chain;
        }
    )*};
}

// The default tail is `()`, which the compiler leaves out when it prints a shape's name.
has_no_fields!([] () => End, [] End => End, [Fields] Unchecked<Fields> => Self);

/// The end of a chain.
pub struct End {
    #[doc(hidden)]
    pub __brackets: Bracket<Nothing, End>,
}

/// The link in a chain that says what a bracketed name leads to.
pub struct Brackets<Kind, Next> {
    #[doc(hidden)]
    pub __brackets: Bracket<Kind, Next>,
}

/// A node past a bracket that stopped the checking.
pub struct Unchecked<Fields> {
    #[doc(hidden)]
    pub __brackets: Bracket<Stop, End>,
    fields: PhantomData<Fields>,
}

pub struct Bracket<Kind, Next> {
    #[doc(hidden)]
    pub kind: PhantomData<Kind>,
    next: PhantomData<Next>,
}

macro_rules! derefs {
    ($([$($params:tt)*] $from:ty => $to:ty),*) => {$(
        impl<$($params)*> Deref for $from {
            type Target = $to;

            fn deref(&self) -> &$to {
                unknown()
            }
        }
    )*};
}

derefs!([K, N] Brackets<K, N> => N, [K, N] Bracket<K, N> => N, [F] Unchecked<F> => F);

/// The node has only computed names, each with the shape `S`.
pub struct Each<S>(PhantomData<S>);
/// The node has constant names.
pub struct Stop;
/// No further prefab puts names on the node.
pub struct Nothing;

/// What a bracket leads to, from the first two links of a chain that say anything about it.
pub trait Leads<Fields> {
    type To: 'static;
}

macro_rules! leads {
    ($([$($params:tt)*] $kinds:ty => $to:ty),*) => {$(
        impl<F: 'static, $($params)*> Leads<F> for $kinds {
            type To = $to;
        }
    )*};
}

leads!(
    [S: 'static] (Each<S>, Nothing) => S,
    [S] (Each<S>, Stop) => Unchecked<F>,
    [S, Other] (Each<S>, Each<Other>) => Unchecked<F>,
    [Second] (Stop, Second) => Unchecked<F>,
    [Second] (Nothing, Second) => Unchecked<F>
);

pub fn bracket<A, B, F>(_: &PhantomData<A>, _: &PhantomData<B>) -> &'static <(A, B) as Leads<F>>::To
where
    (A, B): Leads<F>,
{
    unknown()
}

// A prefab that adds names under a node of a prefab that it mounts needs that node's type. A type
// cannot be looked up by a field's name, so `locate` finds it as two numbers, and `Found` takes those.

pub type Found<Chain, const LINK: usize, const FIELD: usize> =
    <<Chain as Link<LINK>>::Shape as Field<FIELD>>::Shape;

/// The link of the chain `S` that has the field `name`, and the field's number. Zeros if none has.
pub const fn locate<S: Shape>(name: &str) -> (usize, usize) {
    locate_from::<S>(name.as_bytes(), 0)
}

const fn locate_from<S: Shape>(name: &[u8], link: usize) -> (usize, usize) {
    let mut field = 0;
    while field < S::FIELDS.len() {
        let (other, mut at) = (S::FIELDS[field].as_bytes(), 0);
        while at < name.len() && name.len() == other.len() && name[at] == other[at] {
            at += 1;
        }
        field += 1;
        if at == name.len() {
            return (link, field);
        }
    }
    if link == LAST_LINK { (0, 0) } else { locate_from::<S::Next>(name, link + 1) }
}

pub trait Field<const NUMBER: usize> {
    type Shape: Shape;
}

impl<S> Field<0> for S {
    type Shape = End;
}

pub trait Link<const NUMBER: usize> {
    type Shape: Shape;
}

macro_rules! links {
    (@one $shape:ty; $number:literal) => {
        impl<S: Shape> Link<$number> for S {
            type Shape = $shape;
        }
    };
    ($shape:ty; $last:literal) => {
        const LAST_LINK: usize = $last;
        links!(@one $shape; $last);
    };
    ($shape:ty; $number:literal $($later:literal)+) => {
        links!(@one $shape; $number);
        links!(<$shape as Shape>::Next; $($later)+);
    };
}

links!(S; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);

/// Exported under the name of each prefab that has a shape.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_shape {
    ({ $($with:tt)* } { $($without:tt)* }) => { $($with)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __without_shape {
    ({ $($with:tt)* } { $($without:tt)* }) => { $($without)* };
}
