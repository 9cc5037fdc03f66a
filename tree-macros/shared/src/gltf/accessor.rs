//! Reads the numbers of an accessor. Anything that is missing, broken or past a limit is `None`.

use std::cell::OnceCell;

use super::buffers::Buffers;
use super::document::Document;
use super::json::{Array, Index, Json, Object};

/// How many steps of work the buffers of one model get. A step is one number, or one byte of JSON.
const MAX_WORK: usize = 100_000_000;

/// The type of one number.
#[derive(Clone, Copy)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub(super) fn of(code: usize) -> Option<Self> {
        Some(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// Maps an unsigned integer to the range from 0 to 1, and a signed one to the range from −1 to
    /// 1.
    pub(super) fn normalize(self, stored: f32) -> f32 {
        match self {
            Self::I8 => (stored / f32::from(i8::MAX)).max(-1.0),
            Self::U8 => stored / f32::from(u8::MAX),
            Self::I16 => (stored / f32::from(i16::MAX)).max(-1.0),
            Self::U16 => stored / f32::from(u16::MAX),
            Self::U32 | Self::F32 => stored,
        }
    }

    /// Reads a number from the start of `bytes`.
    fn read(self, bytes: &[u8]) -> Option<f64> {
        Some(match self {
            Self::I8 => i8::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::U8 => u8::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::I16 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::U16 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::U32 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::F32 => f32::from_le_bytes(*bytes.first_chunk()?).into(),
        })
    }
}

pub(super) struct Accessors<'a, 'b> {
    entries: &'b Array<'a>,
    views: Json<'a>,
    /// The entries of `views`. Most models never need them.
    split_views: OnceCell<Array<'a>>,
    buffers: &'b mut Buffers<'a>,
    work_left: usize,
}

impl<'a, 'b> Accessors<'a, 'b> {
    pub(super) fn new(document: &'b Document<'a>, buffers: &'b mut Buffers<'a>) -> Self {
        let (views, split_views) = (document.top.at("bufferViews"), OnceCell::new());
        Self {
            entries: &document.accessors.entries,
            views,
            split_views,
            buffers,
            work_left: MAX_WORK,
        }
    }

    pub(super) fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }

    /// Many meshes may share one huge entry, so each look at it counts as work.
    fn parse(&mut self, entry: Json<'a>) -> Option<Object<'a>> {
        self.spend(entry.text()?.len())?;
        entry.get()
    }

    pub(super) fn read<const N: usize>(&mut self, index: Json<'_>) -> Option<Vec<[f32; N]>> {
        self.read_at(index.index()?)
    }

    /// Returns how many matrices the accessor `index` says that it has.
    pub(super) fn count_matrices(&mut self, index: usize) -> Option<usize> {
        let accessor = self.parse(self.entries.at(index))?;
        let is_matrix = accessor.at("type").get::<String>().is_some_and(|kind| kind == "MAT4");
        Some(accessor.at("count").index().filter(|_| is_matrix).unwrap_or(0))
    }

    /// Returns the elements of the accessor `index`, if each has `N` finite numbers.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "they were stored so"
    )]
    pub(super) fn read_at<const N: usize>(&mut self, index: usize) -> Option<Vec<[f32; N]>> {
        let accessor = self.parse(self.entries.at(index))?;
        let kind: String = accessor.at("type").get()?;
        if !matches!((kind.as_str(), N), ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16)) {
            return None;
        }
        let component = Component::of(accessor.at("componentType").index()?)?;
        let is_normalized = accessor.at("normalized").get().unwrap_or(false);
        let float = |number: f64| {
            if is_normalized { component.normalize(number as f32) } else { number as f32 }
        };
        let (count, sparse) =
            (accessor.at("count").index()?, accessor.at("sparse").get::<Object<'_>>());
        // Without a view and without `sparse`, the numbers are in a compressed stream.
        let mut elements = if accessor.at("bufferView").text().is_none() && sparse.is_some() {
            self.spend(count.checked_mul(N)?)?;
            vec![[0.0; N]; count]
        } else {
            self.elements(&accessor, component, count, float)?
        };
        if let Some(sparse) = sparse {
            let (count, indices) = (sparse.at("count").index()?, sparse.at("indices").object());
            let index_type = Component::of(indices.at("componentType").index()?)?;
            let indices = self.elements(&indices, index_type, count, |index| index as usize)?;
            let values = self.elements(&sparse.at("values").object(), component, count, float)?;
            for ([index], value) in indices.into_iter().zip(values) {
                *elements.get_mut(index)? = value;
            }
        }
        elements.as_flattened().iter().all(|number| number.is_finite()).then_some(elements)
    }

    /// Reads `count` elements from the `bufferView` and `byteOffset` of `source`.
    fn elements<V: Copy + Default, const N: usize>(
        &mut self,
        source: &Object<'_>,
        component: Component,
        count: usize,
        convert: impl Fn(f64) -> V,
    ) -> Option<Vec<[V; N]>> {
        let offset = |it: &Object<'_>| {
            it.at("byteOffset").parse().ok().map(|it| it.map_or(0, |Index(it)| it))
        };
        let views = self.split_views.get_or_init(|| self.views.array());
        let view = self.parse(views.at(source.at("bufferView").index()?))?;
        let size = N * component.size();
        let stride = view.at("byteStride").index().unwrap_or(0).max(size);
        self.spend(count.checked_mul(N)?)?;
        let bytes = self.buffers.get(view.at("buffer").index()?)?.get(offset(&view)?..)?;
        let bytes = bytes.get(offset(source)?..view.at("byteLength").index()?)?;
        let chunks = bytes.chunks(stride).take(count);
        if chunks.len() < count {
            return None;
        }
        let element = |chunk: &[u8]| {
            let mut element = [V::default(); N];
            for (at, number) in element.iter_mut().enumerate() {
                *number = convert(component.read(chunk.get(at * component.size()..)?)?);
            }
            Some(element)
        };
        chunks.map(element).collect()
    }
}
