//! The limits on input, and a pass that refuses an oversized scene file before its tree is built.

use sdf4::Shape;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::error::Fault;

/// The largest file that is read, in bytes.
pub(super) const MAX_FILE_SIZE: u64 = 256 << 20;
/// The most objects in a scene.
pub(crate) const MAX_OBJECTS: usize = sdf4::Scene::<Shape>::MAX_OBJECTS;
/// The largest magnitude of a number. Its fourth power, a hypervolume, still fits an `f32`.
pub(crate) const MAX_NUMBER: f32 = 1e9;

/// Brackets and dotted keys. A shape takes three levels, so the TOML parser's own limit of 80 is too low.
const MAX_NESTING: usize = 3 * Shape::MAX_DEPTH + 16;

/// Passes the size of a file that may be read.
pub(crate) fn file_size(bytes: u64) -> std::io::Result<usize> {
    if bytes > MAX_FILE_SIZE {
        return Err(std::io::Error::other("it is larger than the limit of 256 MiB"));
    }
    Ok(bytes as usize)
}

pub(crate) fn too_many_objects() -> String {
    "a scene holds at most 100,000 objects".to_owned()
}

pub(super) fn too_deep() -> String {
    format!("nested too deeply: shapes nest at most {} deep", Shape::MAX_DEPTH)
}

/// Checks the nesting, on which the parser recurses, and the number of objects, in constant memory.
pub(super) fn screen(text: &str) -> Result<(), Fault> {
    // The bracket that closes each open one, and the depth inside it.
    let mut open: Vec<(TokenKind, usize)> = Vec::new();
    let (mut dots, mut objects) = (0, 0);
    // Whether the last word was `object`, and whether the last key outside all brackets was.
    let (mut word_is_object, mut key_is_object) = (false, false);
    for token in Source::new(text).lex() {
        let (kind, start) = (token.kind(), token.span().start());
        let depth = open.last().map_or(0, |&(_, depth)| depth) + dots;
        if depth > MAX_NESTING {
            return Err(Fault::new(start, too_deep()));
        }
        let starts_object = match kind {
            TokenKind::RightSquareBracket => open.len() == 2 && dots == 0 && word_is_object,
            TokenKind::LeftCurlyBracket => open.len() == 1 && key_is_object,
            _ => false,
        };
        objects += usize::from(starts_object);
        if objects > MAX_OBJECTS {
            return Err(Fault::new(start, too_many_objects()));
        }
        match kind {
            TokenKind::Dot => dots += 1,
            TokenKind::Comma | TokenKind::Newline => dots = 0,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                let square = kind == TokenKind::LeftSquareBracket;
                let close = if square {
                    TokenKind::RightSquareBracket
                } else {
                    TokenKind::RightCurlyBracket
                };
                open.push((close, depth + 1));
                dots = 0;
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                open.pop_if(|(close, _)| *close == kind);
                (dots, word_is_object) = (0, false);
            }
            TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString => {
                word_is_object =
                    text[start..token.span().end()].trim_matches(['"', '\'']) == "object";
            }
            TokenKind::Equals if open.is_empty() => key_is_object = word_is_object,
            _ => {}
        }
    }
    Ok(())
}
