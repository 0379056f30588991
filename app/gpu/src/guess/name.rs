//! Matches identifiers by their words, in any spelling style.

/// An identifier, with the names of the variable, structs and members that it lies in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    words: Vec<String>,
    context: Vec<String>,
}

fn words(identifier: &str) -> Vec<String> {
    let letters: Vec<char> = identifier.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let after_lowercase = index > 0 && letters[index - 1].is_lowercase();
        let before_lowercase = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || letter.is_uppercase() && (after_lowercase || before_lowercase) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

impl Name {
    pub(crate) fn new(identifier: &str) -> Self {
        Self { words: words(identifier), context: Vec::new() }
    }

    pub(crate) fn member(&self, identifier: &str) -> Self {
        Self { words: words(identifier), context: [&self.context[..], &self.words].concat() }
    }

    pub(crate) fn within(mut self, identifier: &str) -> Self {
        self.context.extend(words(identifier));
        self
    }

    /// The name of what this is a member of.
    pub(crate) fn outer(&self) -> Self {
        Self { words: self.context.clone(), context: Vec::new() }
    }

    pub(crate) fn words(&self) -> &[String] {
        &self.words
    }

    /// `patterns` holds alternatives with spaces between them. An alternative is terms joined by `+`,
    /// which must all hold:
    ///
    /// - `time`: a word. From four letters on, the start or end of a word will do.
    /// - `=t`: the whole name, apart from a one-letter prefix.
    /// - `*view`: anywhere inside a word.
    /// - `^light`: a word of the name or of its context.
    /// - `!inv`: not so.
    pub(crate) fn matches(&self, patterns: &str) -> bool {
        patterns.split_whitespace().any(|alternative| alternative.split('+').all(|term| self.holds(term)))
    }

    fn holds(&self, term: &str) -> bool {
        let has = |words: &[String], wanted: &str| {
            let borders =
                |word: &str| wanted.len() > 3 && (word.starts_with(wanted) || word.ends_with(wanted));
            words.iter().any(|word| word == wanted || is_compound(word) && borders(word))
        };
        match term.split_at(1) {
            ("!", rest) => !self.holds(rest),
            ("=", rest) => match &self.words[..] {
                [word] => word == rest,
                [prefix, word] => prefix.len() == 1 && word == rest,
                _ => false,
            },
            ("*", rest) => {
                self.words.iter().any(|word| word == rest || is_compound(word) && word.contains(rest))
            }
            ("^", rest) => has(&self.words, rest) || has(&self.context, rest),
            _ => has(&self.words, term),
        }
    }
}

/// Whether a word may be several run together. The `pos` in `exposure` is no position.
fn is_compound(word: &str) -> bool {
    const PLAIN_WORDS: [&str; 17] = [
        "post",
        "exposure",
        "model",
        "composite",
        "transpose",
        "linear",
        "indirect",
        "column",
        "preview",
        "invert",
        "vertex",
        "context",
        "baseline",
        "highlight",
        "vertical",
        "bright",
        "formatted",
    ];
    !PLAIN_WORDS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_words() {
        for spelling in ["light_pos", "lightPos", "LIGHT_POS0", "LightPos"] {
            assert_eq!(words(spelling), ["light", "pos"]);
        }
        assert_eq!(words("uMVPMatrix"), ["u", "mvp", "matrix"]);
    }
}
