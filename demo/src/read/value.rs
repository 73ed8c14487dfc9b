//! Typed access to parsed TOML, in which every refusal keeps its place in the text.

use std::fmt::Display;
use std::hash::{Hash, Hasher};

use sdf4::{Bivector, Plane, Pose, Rotor, Vec4};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::error::Fault;
use super::limits::MAX_NUMBER;
use crate::{Color, PLANE_NAMES};

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// A value, with the key that it stands under.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    offset: usize,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub(super) fn root(entries: &'a DeTable<'a>) -> Self {
        Self { offset: 0, entries }
    }

    pub(super) fn fault(self, cause: impl Display) -> Fault {
        Fault::new(self.offset, cause)
    }

    /// Refuses the first key that is not `known`.
    pub(super) fn only(self, known: &[&str]) -> Result<Self> {
        let unknown = self.entries.keys().filter(|key| !known.contains(&&**key.get_ref()));
        match unknown.min_by_key(|key| key.span().start) {
            None => Ok(self),
            Some(key) => Err(Fault::new(
                key.span().start,
                format!("unknown key {:?}; the known keys are {}", key.get_ref(), known.join(", ")),
            )),
        }
    }

    pub(super) fn get(self, key: &'a str) -> Option<Value<'a>> {
        self.entries.get(key).map(|value| Value { key, value })
    }

    pub(super) fn required(self, key: &'a str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| self.fault(format!("`{key}` is missing")))
    }

    pub(super) fn optional<T>(
        self,
        key: &'a str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The one of `keys` that is given, if any.
    pub(super) fn one_of(self, keys: &[&'a str]) -> Result<Option<(&'a str, Value<'a>)>> {
        let mut given = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (given.next(), given.next()) {
            (Some((first, _)), Some((_, second))) => {
                Err(second.fault(format!("give this or `{first}`, not both")))
            }
            (first, _) => Ok(first),
        }
    }

    /// The keys and their values.
    pub(super) fn entries(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        self.entries
            .iter()
            .map(|(key, value)| (&**key.get_ref(), Value { key: key.get_ref(), value }))
    }

    /// All but the keys in `except` as TOML, a line for each.
    pub(super) fn to_toml(self, except: &[&str]) -> String {
        let kept = self.entries().filter(|(key, _)| !except.contains(key));
        kept.map(|(key, value)| {
            format!("{} = {}\n", key.to_toml_key(), inline(value.value.get_ref()))
        })
        .collect()
    }

    /// Reads `position` and `rotation`.
    pub(super) fn pose(self) -> Result<Pose> {
        Ok(Pose {
            position: self.optional("position", Value::vector)?.unwrap_or(Vec4::ZERO),
            rotation: self.optional("rotation", Value::rotation)?.unwrap_or(Rotor::IDENTITY),
        })
    }
}

/// A value as TOML, on one line.
fn inline(value: &DeValue) -> String {
    match value {
        DeValue::String(text) => TomlStringBuilder::new(text).as_basic().to_toml_value(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(date) => date.to_string(),
        DeValue::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| inline(item.get_ref())).collect();
            format!("[{}]", items.join(", "))
        }
        DeValue::Table(table) => {
            // In the order of the file, which puts a shape's type first.
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entries = entries.into_iter().map(|(key, value)| {
                format!("{} = {}", key.get_ref().to_toml_key(), inline(value.get_ref()))
            });
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}

/// It goes by what is said, and not by the order of keys or the spelling of numbers.
impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.value.get_ref() {
            DeValue::String(text) => text.hash(state),
            DeValue::Array(items) => {
                items.iter().for_each(|item| Value::new(self.key, item).hash(state));
            }
            DeValue::Table(entries) => {
                let mut entries: Vec<_> = Table::root(entries).entries().collect();
                entries.sort_unstable_by_key(|&(key, _)| key);
                entries.hash(state);
            }
            _ => self.number().ok().map(f32::to_bits).hash(state),
        }
    }
}

impl<'a> Value<'a> {
    pub(super) fn new(key: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key, value }
    }

    /// Where it begins in the text.
    pub(super) fn offset(self) -> usize {
        self.value.span().start
    }

    pub(super) fn fault(self, cause: impl Display) -> Fault {
        Fault::new(self.value.span().start, format!("`{}`: {cause}", self.key))
    }

    pub(super) fn expected(self, what: impl Display) -> Fault {
        let found = match self.value.get_ref() {
            DeValue::String(text) => format!("the text {text:?}"),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(_) => "a date".to_owned(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".to_owned(),
        };
        self.fault(format!("expected {what}, found {found}"))
    }

    pub(super) fn table(self) -> Result<Table<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(Table { offset: self.value.span().start, entries })
    }

    /// The items of a list, which the error calls `what`.
    pub(super) fn list(self, what: &str) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.expected(what))?;
        Ok(items.iter().map(move |value| Self { key: self.key, value }))
    }

    pub(super) fn items<const N: usize>(self, what: &str) -> Result<[Self; N]> {
        match self.value.get_ref().as_array() {
            Some(items) if items.len() == N => {
                Ok(std::array::from_fn(|i| Self { key: self.key, value: &items[i] }))
            }
            _ => Err(self.expected(what)),
        }
    }

    /// A list of exactly `N` numbers.
    pub(super) fn array<T: Copy + Default, const N: usize>(
        self,
        read: impl Fn(Self) -> Result<T>,
    ) -> Result<[T; N]> {
        let mut array = [T::default(); N];
        for (slot, item) in
            array.iter_mut().zip(self.items::<N>(&format!("a list of {N} numbers"))?)
        {
            *slot = read(item)?;
        }
        Ok(array)
    }

    pub(super) fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub(super) fn flag(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// What `options` has under the name that this value gives.
    pub(super) fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T> {
        let name = self.value.get_ref().as_str();
        options
            .iter()
            .find(|(option, _)| name.is_some_and(|name| name.eq_ignore_ascii_case(option)))
            .map(|&(_, chosen)| chosen)
            .ok_or_else(|| {
                self.expected(format!(
                    "one of {}",
                    options.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
                ))
            })
    }

    pub(super) fn integer<T: TryFrom<i128>>(self) -> Result<T> {
        let whole = match self.value.get_ref() {
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix()).ok(),
            DeValue::Float(number) => {
                number.as_str().parse().ok().filter(|n: &f64| n.fract() == 0.0).map(|n| n as i128)
            }
            _ => None,
        };
        let whole = whole.ok_or_else(|| self.expected("a whole number"))?;
        T::try_from(whole).map_err(|_| self.fault(format!("{whole} is out of range")))
    }

    pub(super) fn number(self) -> Result<f32> {
        let number = match self.value.get_ref() {
            DeValue::Integer(_) => self.integer::<i128>()? as f32,
            DeValue::Float(number) => {
                number.as_str().parse().map_err(|_| self.expected("a number"))?
            }
            _ => return Err(self.expected("a number")),
        };
        if number.abs() <= MAX_NUMBER {
            Ok(number)
        } else {
            Err(self.expected("a finite number within ±1e9"))
        }
    }

    pub(super) fn positive(self) -> Result<f32> {
        let number = self.number()?;
        if number >= 1.0 / MAX_NUMBER {
            Ok(number)
        } else {
            Err(self.expected("a positive number, at least 1e-9"))
        }
    }

    pub(super) fn non_negative(self) -> Result<f32> {
        let number = self.number()?;
        if number >= 0.0 { Ok(number) } else { Err(self.expected("0 or more")) }
    }

    /// Four numbers, or three with w = 0.
    pub(super) fn vector(self) -> Result<Vec4> {
        const WHAT: &str = "a list of 3 or 4 numbers";
        match self.list(WHAT)?.len() {
            3 => self.array(Self::number).map(|[x, y, z]| Vec4::new(x, y, z, 0.0)),
            4 => self.array(Self::number).map(Vec4::from_array),
            _ => Err(self.expected(WHAT)),
        }
    }

    /// Turns in degrees about the world's planes, first to last.
    pub(super) fn rotation(self) -> Result<Rotor> {
        const WHAT: &str = r#"a list of turns such as [["xw", 30]]"#;
        let planes: [_; 6] = std::array::from_fn(|i| (PLANE_NAMES[i], Plane::ALL[i]));
        self.list(WHAT)?.try_fold(Rotor::IDENTITY, |rotor, turn| {
            let [plane, degrees] = turn.items(WHAT)?;
            Ok((Rotor::from_plane_angle(plane.choice(&planes)?, degrees.number()?.to_radians())
                * rotor)
                .normalize())
        })
    }

    /// Degrees a second by plane, as radians a second.
    pub(super) fn spin(self) -> Result<Bivector> {
        let table = self.table()?.only(&PLANE_NAMES)?;
        let mut spin = [0.0; 6];
        for (rate, plane) in spin.iter_mut().zip(PLANE_NAMES) {
            *rate = table.optional(plane, Self::number)?.unwrap_or(0.0).to_radians();
        }
        Ok(spin.into())
    }

    /// `#rrggbb` or `#rgb`.
    pub(super) fn color(self) -> Result<Color> {
        let hex = self.value.get_ref().as_str().and_then(|text| text.strip_prefix('#'));
        let digits: Option<Vec<u8>> =
            hex.and_then(|hex| hex.chars().map(|c| Some(c.to_digit(16)? as u8)).collect());
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok([r, g, b].map(|digit| digit * 17)),
            Some(d @ [_, _, _, _, _, _]) => Ok([0, 2, 4].map(|i| d[i] * 16 + d[i + 1])),
            _ => Err(self.expected(r##"a color such as "#d9534f""##)),
        }
    }
}
