//! Bytes to JSON and back. A matrix is an array of columns.

use serde::ser::{Serialize, Serializer};
use serde_json::Value;

use super::{Leaf, Number, Shape};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub shape: &'a Shape,
    pub bytes: &'a [u8],
}

impl View<'_> {
    /// Floats keep their shortest spelling, which widening to `f64` would lose.
    pub fn to_value(self) -> Value {
        serde_json::to_string(&self).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            _ if !self.to_f64().is_finite() => serializer.collect_str(self),
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Integer(value) => serializer.serialize_i128(value),
            Self::Single(value) => serializer.serialize_f32(value),
            Self::Double(value) => serializer.serialize_f64(value),
        }
    }
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let part = |shape, offset: usize| View { shape, bytes: &self.bytes[offset..] };
        match self.shape {
            Shape::Leaf(leaf) => {
                let column = |column| (0..leaf.rows).map(move |row| leaf.read(self.bytes, column, row));
                match (leaf.columns, leaf.rows) {
                    (1, 1) => leaf.read(self.bytes, 0, 0).serialize(serializer),
                    (1, _) => serializer.collect_seq(column(0)),
                    _ => serializer
                        .collect_seq((0..leaf.columns).map(|index| column(index).collect::<Vec<_>>())),
                }
            }
            Shape::Array { element, stride, length, .. } => {
                serializer.collect_seq((0..*length).map(|index| part(element, index * stride)))
            }
            Shape::Struct { members, .. } => serializer
                .collect_map(members.iter().map(|member| (&member.name, part(&member.shape, member.offset)))),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Mismatch {
    #[error("{found} does not fit {expected}")]
    Value { expected: String, found: String },
    #[error("{ty} has no member `{name}`. It has: {available}")]
    Member { ty: String, name: String, available: String },
}

fn mismatch(expected: String, found: &Value) -> Mismatch {
    let found = match found {
        Value::Array(items) => format!("an array of {}", items.len()),
        Value::Object(_) => "an object".to_owned(),
        other => other.to_string(),
    };
    Mismatch::Value { expected, found }
}

/// Writes `value` over `bytes`. Members and trailing elements that it leaves out stay as they are.
pub fn encode(shape: &Shape, value: &Value, bytes: &mut [u8]) -> Result<(), Mismatch> {
    match (shape, value) {
        (Shape::Leaf(leaf), _) => encode_leaf(*leaf, value, bytes),
        (Shape::Array { element, stride, length, .. }, Value::Array(items)) if items.len() <= *length => {
            items
                .iter()
                .enumerate()
                .try_for_each(|(index, item)| encode(element, item, &mut bytes[index * stride..]))
        }
        _ if let Some(only) = shape.only_member()
            && value.get(&only.name).is_none() =>
        {
            encode(&only.shape, value, &mut bytes[only.offset..])
        }
        (Shape::Struct { name: ty, members, .. }, Value::Object(given)) => {
            given.iter().try_for_each(|(name, value)| {
                let member =
                    members.iter().find(|member| member.name == *name).ok_or_else(|| Mismatch::Member {
                        ty: ty.clone(),
                        name: name.clone(),
                        available: members
                            .iter()
                            .map(|member| member.name.as_str())
                            .collect::<Vec<_>>()
                            .join(", "),
                    })?;
                encode(&member.shape, value, &mut bytes[member.offset..])
            })
        }
        _ => Err(mismatch(shape.type_name(), value)),
    }
}

fn encode_leaf(leaf: Leaf, value: &Value, bytes: &mut [u8]) -> Result<(), Mismatch> {
    let is_column = |item: &Value| item.as_array().is_some_and(|column| column.len() == leaf.rows);
    let numbers: Vec<&Value> = match value {
        Value::Array(columns) if leaf.columns > 1 && columns.iter().all(is_column) => {
            columns.iter().filter_map(Value::as_array).flatten().collect()
        }
        Value::Array(items) if leaf.rows > 1 => items.iter().collect(),
        scalar => vec![scalar],
    };
    if numbers.len() != leaf.rows * leaf.columns {
        return Err(mismatch(leaf.type_name(), value));
    }
    for (index, value) in numbers.into_iter().enumerate() {
        let wrong = || mismatch(Leaf { rows: 1, columns: 1, ..leaf }.type_name(), value);
        let number = number(leaf, value).ok_or_else(wrong)?;
        let (column, row) = (index / leaf.rows, index % leaf.rows);
        leaf.write(bytes, column, row, number);
        if number.to_f64().is_finite() && !leaf.read(bytes, column, row).to_f64().is_finite() {
            return Err(wrong());
        }
    }
    Ok(())
}

fn number(leaf: Leaf, value: &Value) -> Option<Number> {
    let integer = match value {
        Value::String(text) if leaf.is_float() => return text.parse().ok().map(Number::Double),
        _ if leaf.is_float() => return value.as_f64().map(Number::Double),
        Value::Bool(value) => i128::from(*value),
        Value::String(text) => text.parse().ok()?,
        Value::Number(number) => number
            .as_i128()
            .or_else(|| number.as_f64().filter(|value| value.fract() == 0.0).map(|value| value as i128))?,
        _ => return None,
    };
    leaf.integer_range().contains(&integer).then_some(Number::Integer(integer))
}
