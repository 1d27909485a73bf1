//! Completes a partial [`Value`] with the defaults of a runtime's type, and encodes it.
//!
//! A partial value may omit named fields, newtype wrappers and an address's `Id` variant, which
//! differ between runtimes. A default is zero, empty, or the first variant without fields.

use scale_info::{Field, PortableRegistry, TypeDef, TypeDefPrimitive, form::PortableForm};
use scale_value::{Composite, Value, ValueDef, scale::EncodeError};

/// `scale-value` recurses without a limit, so types are bounded here before it receives them.
const MAX_DEPTH: usize = 32;
/// The values of real runtimes have under 100 nodes.
const MAX_NODE_COUNT: usize = 1_000;

/// A value cannot be encoded as a type of the runtime.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the message of each variant documents it and its fields")]
pub enum ValueError {
    #[error("type {type_id} is not in the metadata")]
    MissingType { type_id: u32 },
    #[error("the type is recursive, or nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("a value of the type has more than {MAX_NODE_COUNT} nodes")]
    TooLarge,
    #[error("the value does not match the structure of type {type_id}")]
    StructureMismatch { type_id: u32 },
    #[error("no variant of `{}` matches the value", .path.escape_debug())]
    MissingVariant { path: String },
    #[error("{}", .0.to_string().escape_debug())]
    Encode(Box<EncodeError>),
}

type Result<T> = std::result::Result<T, ValueError>;

/// Encodes `partial` as `type_id`, or the type's default if `partial` is `None`.
pub fn encode_value(
    types: &PortableRegistry,
    type_id: u32,
    partial: Option<&Value>,
) -> Result<Vec<u8>> {
    let value = Completer { types, node_count: 0 }.complete_value(type_id, partial, 0)?;
    encode_complete_value(types, type_id, &value)
}

/// Decodes a little-endian unsigned integer of up to 128 bits.
pub fn decode_unsigned(encoded: &[u8]) -> Option<u128> {
    let mut bytes = [0; 16];
    bytes.get_mut(..encoded.len())?.copy_from_slice(encoded);
    Some(u128::from_le_bytes(bytes))
}

fn encode_complete_value(types: &PortableRegistry, type_id: u32, value: &Value) -> Result<Vec<u8>> {
    let mut output = Vec::new();
    scale_value::scale::encode_as_type(value, type_id, types, &mut output)
        .map_err(|error| ValueError::Encode(error.into()))?;
    Ok(output)
}

struct Completer<'a> {
    types: &'a PortableRegistry,
    node_count: usize,
}

impl Completer<'_> {
    fn complete_value(
        &mut self,
        type_id: u32,
        partial: Option<&Value>,
        depth: usize,
    ) -> Result<Value> {
        self.node_count += 1;
        if depth > MAX_DEPTH {
            return Err(ValueError::TooDeep);
        }
        if self.node_count > MAX_NODE_COUNT {
            return Err(ValueError::TooLarge);
        }
        let depth = depth + 1;
        let ty = self.types.resolve(type_id).ok_or(ValueError::MissingType { type_id })?;
        let value = match (&ty.type_def, partial.map(|value| &value.value)) {
            (TypeDef::Composite(composite), _) => {
                let fields = self.complete_fields(type_id, &composite.fields, partial, depth)?;
                return Ok(create_composite(fields));
            }
            (TypeDef::Tuple(tuple), None | Some(ValueDef::Composite(Composite::Named(_)))) => {
                let fields = tuple.fields.iter().map(|ty| self.complete_value(ty.id, None, depth));
                return fields.collect::<Result<_>>().map(create_composite);
            }
            (TypeDef::Array(array), None) => {
                let elements =
                    (0..array.len).map(|_| self.complete_value(array.type_param.id, None, depth));
                return elements.collect::<Result<Vec<_>>>().map(Value::unnamed_composite);
            }
            (TypeDef::Array(array), Some(ValueDef::Composite(Composite::Unnamed(elements))))
                if elements.len() == array.len as usize =>
            {
                let elements = (elements.iter())
                    .map(|element| self.complete_value(array.type_param.id, Some(element), depth));
                return elements.collect::<Result<Vec<_>>>().map(Value::unnamed_composite);
            }
            (TypeDef::Variant(definition), partial_definition) => {
                let find_named = |name: &str| definition.variants.iter().find(|it| it.name == name);
                let (variant, payload) = match partial_definition {
                    None => (definition.variants.iter().find(|it| it.fields.is_empty()), None),
                    Some(ValueDef::Variant(variant)) => {
                        (find_named(&variant.name), variant.values.values().next())
                    }
                    Some(_) => (find_named("Id"), partial),
                };
                let variant = variant
                    .ok_or_else(|| ValueError::MissingVariant { path: ty.path.to_string() })?;
                let fields = self.complete_fields(type_id, &variant.fields, payload, depth)?;
                Value::unnamed_variant(&variant.name, fields)
            }
            (TypeDef::Compact(compact), _) => {
                self.complete_value(compact.type_param.id, partial, depth)?
            }
            (TypeDef::Sequence(_) | TypeDef::BitSequence(_), None) => Value::unnamed_composite([]),
            (TypeDef::Primitive(_), Some(ValueDef::Primitive(primitive))) => {
                Value::primitive(primitive.clone())
            }
            (TypeDef::Primitive(kind), None | Some(ValueDef::Composite(Composite::Named(_)))) => {
                match kind {
                    TypeDefPrimitive::Bool => Value::bool(false),
                    TypeDefPrimitive::Str => Value::string(""),
                    _ => Value::u128(0),
                }
            }
            _ => return Err(ValueError::StructureMismatch { type_id }),
        };
        // `scale-value` retries a failed composite up to three times at each level, which takes
        // exponential time. An error is therefore detected here, at the innermost level.
        encode_complete_value(self.types, type_id, &value)?;
        Ok(value)
    }

    fn complete_fields(
        &mut self,
        type_id: u32,
        fields: &[Field<PortableForm>],
        partial: Option<&Value>,
        depth: usize,
    ) -> Result<Vec<Value>> {
        let complete_field = |field: &Field<PortableForm>| {
            let field_value = match (partial.map(|value| &value.value), &field.name) {
                (None, _) => None,
                (Some(ValueDef::Composite(Composite::Named(values))), Some(name)) => {
                    values.iter().find(|(key, _)| key == name).map(|(_, value)| value)
                }
                _ if fields.len() == 1 => partial,
                _ => return Err(ValueError::StructureMismatch { type_id }),
            };
            self.complete_value(field.ty.id, field_value, depth)
        };
        fields.iter().map(complete_field).collect()
    }
}

/// Omits a newtype wrapper, which `scale-value` could take for a sequence of one element.
fn create_composite(fields: Vec<Value>) -> Value {
    match <[Value; 1]>::try_from(fields) {
        Ok([field]) => field,
        Err(fields) => Value::unnamed_composite(fields),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use codec::Encode;
    use scale_info::{Registry, TypeInfo, meta_type};
    use sp_runtime::{AccountId32, MultiAddress, Perbill, generic::Era};

    fn encode_as<T: TypeInfo + 'static>(partial: Option<Value>) -> Result<Vec<u8>> {
        let mut registry = Registry::new();
        let type_id = registry.register_type(&meta_type::<T>()).id;
        encode_value(&registry.into(), type_id, partial.as_ref())
    }

    #[derive(Encode, TypeInfo)]
    struct Transfer {
        dest: MultiAddress<AccountId32, ()>,
        #[codec(compact)]
        value: u128,
        asset: Option<u32>,
        era: Era,
        tip: u64,
    }

    #[derive(Default, Encode, TypeInfo)]
    struct Newtype<T>(T);

    #[derive(Encode, TypeInfo)]
    struct Recursive(Box<Recursive>);

    #[test]
    fn partial_values_encode_as_the_codec_does() {
        let partial = Value::named_composite([
            ("value", Value::u128(70_000)),
            ("dest", Value::from_bytes([7; 32])),
        ]);
        let dest = AccountId32::new([7; 32]).into();
        let expected = Transfer { dest, value: 70_000, asset: None, era: Era::Immortal, tip: 0 };
        assert_eq!(encode_as::<Transfer>(Some(partial)).unwrap(), expected.encode());
    }

    #[test]
    fn defaults_encode_as_the_codec_does() {
        type Wrappers = (Newtype<Newtype<Vec<Vec<u8>>>>, Newtype<[u16; 1]>, Newtype<()>);
        type Defaults = (Wrappers, bool, String, i64, [Perbill; 2]);
        assert_eq!(encode_as::<Defaults>(None).unwrap(), Defaults::default().encode());
        assert_eq!(encode_as::<codec::Compact<Perbill>>(None).unwrap(), [0]);
    }

    #[test]
    fn mismatched_values_are_rejected() {
        for (result, expected) in [
            (encode_as::<u8>(Some(Value::u128(256))), "256 is out of range"),
            (encode_as::<[u8; 20]>(Some(Value::from_bytes([0; 32]))), "structure of type 0"),
            (encode_as::<std::result::Result<u8, u8>>(None), "no variant of `Result`"),
        ] {
            let error = result.unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn recursive_and_oversized_types_are_rejected() {
        for partial in [None, Some(Value::u128(1))] {
            assert!(matches!(encode_as::<Recursive>(partial), Err(ValueError::TooDeep)));
        }
        let result = encode_as::<[[(); 1 << 30]; 1 << 30]>(None);
        assert!(matches!(result, Err(ValueError::TooLarge)));
    }
}
