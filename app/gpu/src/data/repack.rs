//! Moves bytes from the layout that a shader's own compiler gave a buffer into ours. They differ where naga
//! needs more alignment than HLSL's or the scalar layout has, and for a `mat2` under std140.

use shaderscope_inspect::memory::{Array, Shape as Declared};

use super::{Leaf, Shape};

/// `None` if there are too few bytes, or the last element is not whole.
pub(crate) fn repack(declared: &Declared, raw: &[u8], shape: &Shape) -> Option<Vec<u8>> {
    let mut shape = shape.clone();
    let length = match open_array(declared) {
        Some((offset, stride)) => {
            let rest = raw.len().checked_sub(offset).filter(|rest| rest.is_multiple_of(stride))?;
            let count = rest.checked_div(stride)?;
            shape.set_runtime_length(count);
            shape.runtime_array().map_or(shape.size(), |(offset, stride)| offset + stride * count)
        }
        None if raw.len() > (declared.size() as usize).next_multiple_of(16) => return None,
        None => shape.size(),
    };
    let mut bytes = vec![0; length];
    copy(declared, raw, &shape, &mut bytes)?;
    Some(bytes)
}

/// Its offset and stride.
fn open_array(declared: &Declared) -> Option<(usize, usize)> {
    match declared {
        Declared::Array(Array { length: None, stride, .. }) => Some((0, *stride as usize)),
        Declared::Struct(inner) => {
            let last = inner.members.last()?;
            open_array(&last.shape).map(|(offset, stride)| (last.offset as usize + offset, stride))
        }
        _ => None,
    }
}

fn copy(declared: &Declared, from: &[u8], shape: &Shape, to: &mut [u8]) -> Option<()> {
    let mut elements =
        |Array { element, stride, .. }: &Array, ours: &Shape, our_stride: usize, count: usize| {
            (0..count).try_for_each(|index| {
                copy(element, from.get(index * *stride as usize..)?, ours, to.get_mut(index * our_stride..)?)
            })
        };
    match (declared, shape) {
        (Declared::Array(array), Shape::Array { element, stride, length, .. }) => {
            elements(array, element, *stride, *length)
        }
        (Declared::Matrix(matrix), &Shape::Leaf(leaf)) => elements(
            &matrix.vectors(),
            &Shape::Leaf(Leaf { columns: 1, ..leaf }),
            leaf.offset(1, 0),
            leaf.columns,
        ),
        (Declared::Struct(inner), Shape::Struct { members, .. }) if inner.members.len() == members.len() => {
            inner.members.iter().zip(members).try_for_each(|(theirs, ours)| {
                copy(
                    &theirs.shape,
                    from.get(theirs.offset as usize..)?,
                    &ours.shape,
                    to.get_mut(ours.offset..)?,
                )
            })
        }
        (Declared::Scalar(_) | Declared::Vector(..), Shape::Leaf(_)) => {
            let size = declared.size() as usize;
            to.get_mut(..size)?.copy_from_slice(from.get(..size)?);
            Some(())
        }
        _ => None,
    }
}
