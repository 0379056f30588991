//! Parsers for the values of options.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Number, Value};
use shaderscope_gpu::{Hit, Source};
use shaderscope_inspect::Choice;

pub(super) fn choice<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::ALL.iter().map(|choice| choice.name()))
        .try_map(|name| T::from_name(&name).ok_or("no such value"))
}

pub(super) fn pair<T>(
    value: fn(&str) -> Result<T, String>,
) -> impl Fn(&str) -> Result<(String, T), String> + Clone {
    move |text| {
        let (name, rest) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
        Ok((name.trim().to_owned(), value(rest)?))
    }
}

pub(super) fn json(text: &str) -> Result<Value, String> {
    // `.5` and `1,0,0` are no JSON, but they are what people type, and need no quotes in any shell.
    let number = |text: &str| {
        Some(Value::Number(text.trim().parse().ok().or_else(|| Number::from_f64(text.trim().parse().ok()?))?))
    };
    let numbers = || number(text).or_else(|| text.split(',').map(number).collect());
    match text {
        "NaN" | "inf" | "-inf" => Ok(text.into()),
        _ => serde_json::from_str(text)
            .or_else(|error| numbers().ok_or_else(|| format!("the value is not JSON: {error}"))),
    }
}

pub(super) fn source(name: &str) -> Result<Source, String> {
    let names = || Source::ALL.iter().map(|source| source.name()).collect::<Vec<_>>().join(", ");
    Source::from_name(name).ok_or_else(|| format!("the sources are: {}", names()))
}

pub(super) fn numbers<const COUNT: usize>(text: &str) -> Result<[u32; COUNT], String> {
    let parsed: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    parsed
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("expected {COUNT} whole numbers with commas between them"))
}

/// Numbers that are left off the end are `REST`.
pub(super) fn padded<const COUNT: usize, const REST: u32>(text: &str) -> Result<[u32; COUNT], String> {
    numbers(&format!("{text}{}", format!(",{REST}").repeat(COUNT.saturating_sub(text.split(',').count()))))
}

pub(super) fn hit(text: &str) -> Result<Hit, &'static str> {
    let nth = || Some(Hit::Nth(text.parse::<u32>().ok()?.checked_sub(1)?));
    if text == "last" { Ok(Hit::Last) } else { nth().ok_or("expected `last`, or a number from 1") }
}

pub(super) fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = numbers(&text.replace(['x', 'X'], ",")).ok();
    sides.filter(|sides| !sides.contains(&0)).ok_or("expected a width and a height, such as 640x480")
}
