//! The records of a STEP file (ISO 10303-21), as far as their keywords and references.

use std::collections::HashMap;

/// A record's position in the file.
pub type Index = usize;

pub struct Record<'a> {
    pub id: u64,
    /// A record of several types has none.
    pub keyword: &'a str,
    /// From its `#` to its semicolon.
    pub text: &'a [u8],
    pub references: Vec<Index>,
}

impl Record<'_> {
    /// Its text with another spelling of each slash that is within quotes.
    pub fn with_slashes_as(&self, spelling: &str) -> Vec<u8> {
        let (mut cursor, mut written) = (Cursor { file: self.text, at: 0 }, Vec::new());
        while cursor.peek().is_some() {
            let start = cursor.at;
            if cursor.quoted().is_none() {
                cursor.at += 1;
            }
            let parts = Vec::from_iter(self.text[start..cursor.at].split(|byte| *byte == b'/'));
            written.extend(parts.join(spelling.as_bytes()));
        }
        written
    }
}

pub struct Records<'a> {
    /// All that comes before the first record.
    pub header: &'a [u8],
    pub all: Vec<Record<'a>>,
}

impl<'a> Records<'a> {
    /// None if the file departs from the standard, as OpenCASCADE may then read it another way.
    pub fn parse(file: &'a [u8]) -> Option<Self> {
        let mut cursor = Cursor { file, at: 0 };
        while cursor.peek()? != b'#' {
            cursor.rest_of_statement()?;
        }
        let header = &file[..cursor.at];
        let (mut all, mut named) = (Vec::new(), Vec::new());
        while cursor.peek()? == b'#' {
            let start = cursor.at;
            let id = cursor.id()?;
            cursor.expect("=")?;
            let keyword = cursor.word();
            if keyword.contains(char::is_lowercase) {
                return None;
            }
            named.push(cursor.rest_of_statement()?);
            all.push(Record { id, keyword, text: &file[start..cursor.at], references: Vec::new() });
        }
        ["ENDSEC", ";", "END-ISO-10303-21"].into_iter().try_for_each(|end| cursor.expect(end))?;
        let index: HashMap<_, _> = all.iter().map(|record| record.id).zip(0..).collect();
        for (record, ids) in all.iter_mut().zip(named) {
            record.references =
                ids.iter().map(|id| index.get(id).copied()).collect::<Option<_>>()?;
        }
        (index.len() == all.len()).then_some(Self { header, all })
    }

    pub fn with_keyword(&self, keywords: &[&str]) -> impl Iterator<Item = (Index, &[Index])> {
        let found = self.all.iter().enumerate().filter(|it| keywords.contains(&it.1.keyword));
        found.map(|(index, record)| (index, record.references.as_slice()))
    }
}

struct Cursor<'a> {
    file: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.file[self.at..]
    }

    /// The next byte after spaces and comments.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.rest() {
                [b'/', b'*', rest @ ..] => {
                    self.at += 4 + rest.windows(2).position(|w| w == b"*/")?
                }
                [byte, ..] if byte.is_ascii_whitespace() => self.at += 1,
                rest => return rest.first().copied(),
            }
        }
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.peek()?;
        self.rest().starts_with(text.as_bytes()).then(|| self.at += text.len())
    }

    fn word(&mut self) -> &'a str {
        self.peek();
        let rest = self.rest();
        let length = rest.iter().take_while(|b| b.is_ascii_alphanumeric() || **b == b'_').count();
        self.at += length;
        str::from_utf8(&rest[..length]).expect("a word is ASCII")
    }

    fn id(&mut self) -> Option<u64> {
        self.expect("#")?;
        self.word().parse().ok()
    }

    fn quoted(&mut self) -> Option<()> {
        let length = self.rest().strip_prefix(b"'")?.iter().position(|byte| *byte == b'\'')?;
        self.at += length + 2;
        Some(())
    }

    /// Goes past the next semicolon, and gives the ids on the way.
    fn rest_of_statement(&mut self) -> Option<Vec<u64>> {
        let mut ids = Vec::new();
        loop {
            match self.peek()? {
                b';' => return self.expect(";").map(|()| ids),
                b'#' => ids.push(self.id()?),
                b'\'' => {
                    // A quote within a text is doubled.
                    self.quoted()?;
                    while self.quoted().is_some() {}
                }
                _ => {
                    self.at += 1;
                    continue;
                }
            }
            matches!(self.peek()?, b',' | b')').then_some(())?;
        }
    }
}
