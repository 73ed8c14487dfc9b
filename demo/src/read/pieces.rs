//! Cuts a scene file's objects out of its text, so that each is parsed alone.
//!
//! The parser's tree takes about 3 KB for an object, more than its body in the world does.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The text of one object: `[[object]]` with its keys and the tables under it, or `{ … }` in `object = [ … ]`.
pub(super) struct Piece {
    pub(super) whole: Range<usize>,
    /// What can be left out of the file, so that an empty table stays.
    inner: Range<usize>,
}

/// The objects that can be parsed alone, in order. Any others, such as those of a file with a mistake, are left in it.
pub(super) fn find(text: &str) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    // The last object, while it may go on.
    let mut open: Option<Piece> = None;
    // Where the line's header begins, if it has one, and the words of its header or key.
    let (mut header, mut words) = (None, Vec::new());
    let (mut depth, mut has_headers, mut last_is_cut) = (0_usize, false, false);
    for token in Source::new(text).lex() {
        let (start, end) = (token.span().start(), token.span().end());
        let in_list = !has_headers && header.is_none() && words == ["object"];
        match token.kind() {
            TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString
                if depth == 0 || header.is_some() =>
            {
                let word = &text[start..end];
                // An escape could spell `object`.
                if header.is_some() && word.contains('\\') {
                    return Vec::new();
                }
                words.push(word.trim_matches(['"', '\'']));
            }
            TokenKind::LeftCurlyBracket if in_list && depth == 1 => {
                open = Some(Piece { whole: start..end, inner: end..end });
                depth += 1;
            }
            TokenKind::RightCurlyBracket if in_list && depth == 2 => {
                pieces.extend(open.take().map(|piece| piece.until(start, end)));
                depth -= 1;
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                header = header.or((depth == 0 && words.is_empty()).then_some(start));
                depth += 1;
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
                let Some(start) = header.take_if(|_| depth == 0) else { continue };
                has_headers = true;
                if let ["object", _, ..] = words[..] {
                    // TOML lets an object go on after another table. It then stays in the file.
                    if open.is_none() && std::mem::take(&mut last_is_cut) {
                        pieces.pop();
                    }
                    continue;
                }
                last_is_cut |= open.is_some();
                pieces.extend(open.take().map(|piece| piece.until(start, start)));
                if words == ["object"] && text[start..].starts_with("[[") {
                    open = Some(Piece { whole: start..end, inner: end..end });
                }
            }
            TokenKind::Newline if depth == 0 => words.clear(),
            _ => {}
        }
    }
    pieces.extend(open.filter(|_| has_headers).map(|piece| piece.until(text.len(), text.len())));
    pieces
}

impl Piece {
    fn until(self, inner: usize, whole: usize) -> Self {
        Self { whole: self.whole.start..whole, inner: self.inner.start..inner }
    }
}

/// The text with each piece emptied. All that is left keeps its offset.
pub(super) fn without(text: &str, pieces: &[Piece]) -> String {
    let (mut rest, mut end) = (String::with_capacity(text.len()), 0);
    for Piece { whole, inner } in pieces {
        rest.push_str(&text[end..inner.start]);
        rest.extend(std::iter::repeat_n(' ', inner.len()));
        // A header keeps its line to itself.
        if whole.end == inner.end && !inner.is_empty() {
            rest.pop();
            rest.push('\n');
        }
        end = inner.end;
    }
    rest + &text[end..]
}
