//! One revision of one shader, with whichever parts could be had.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::ir::{Ir, Node, Tree};
use crate::spirv::{self, Listing};
use crate::{
    Code, Diagnostic, Files, Highlighting, Language, Location, Source, SourceLinks, TextRange, decode_text,
    guard, wgsl,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Otherwise told from the file's name and content.
    pub language: Option<Language>,
}

/// Why a part of an inspection is absent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Missing {
    #[error("A SPIR-V binary has no source text.")]
    BinaryInput,
    #[error("{}", .0.message)]
    Because(Box<Diagnostic>),
}

impl Missing {
    pub fn diagnostic(&self) -> Diagnostic {
        match self {
            Self::Because(cause) => Diagnostic::clone(cause),
            Self::BinaryInput => Diagnostic::error(Code::Unsupported, self.to_string()),
        }
    }
}

impl From<Diagnostic> for Missing {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Because(Box::new(diagnostic))
    }
}

pub struct Inspection {
    pub path: PathBuf,
    pub language: Language,
    pub diagnostics: Vec<Diagnostic>,
    pub source: Result<Arc<Source>, Missing>,
    pub ir: Result<Ir, Missing>,
    // Built on first use, so that a command pays only for what it prints.
    listing: OnceLock<Result<Listing, Missing>>,
    source_links: OnceLock<SourceLinks>,
    highlighting: OnceLock<Highlighting>,
    tree: OnceLock<Tree>,
}

/// Never fails: a broken shader still has diagnostics, and often a listing.
///
/// Call it, and the methods of its result until [`Inspection::complete`] has run, on a
/// [`guard::compiler_thread`].
pub fn inspect(path: &Path, options: &Options, files: &dyn Files) -> Inspection {
    let bytes = files.read(path);
    let detect = || Language::detect(path, bytes.as_deref().unwrap_or_default());
    let language = options.language.unwrap_or_else(detect);
    let mut diagnostics = Vec::new();
    let mut listing = OnceLock::new();

    let (source, ir) = match (bytes, language) {
        (Err(error), _) => {
            let diagnostic = Diagnostic::unreadable(path, &error);
            (Err(diagnostic.clone().into()), Err(diagnostic))
        }
        (Ok(bytes), Language::Wgsl) => {
            let source = Arc::new(Source::new(path.to_owned(), decode_text(&bytes)));
            let ir = guard::catch("naga's WGSL front end", || wgsl::compile(&source)).flatten();
            (Ok(source), ir)
        }
        (Ok(bytes), Language::Spirv) => {
            let (read, ir) = spirv::read(bytes);
            listing = read.map(|read| OnceLock::from(Ok(read))).unwrap_or_default();
            (Err(Missing::BinaryInput), ir)
        }
    };
    diagnostics.extend(ir.as_ref().err().cloned());
    Inspection {
        path: path.to_owned(),
        language,
        diagnostics,
        source,
        ir: ir.map_err(Missing::from),
        listing,
        source_links: OnceLock::new(),
        highlighting: OnceLock::new(),
        tree: OnceLock::new(),
    }
}

impl Inspection {
    /// Builds every part now, and adds the reason for a missing listing to the diagnostics.
    pub fn complete(mut self) -> Self {
        self.check_listing();
        self.source_links();
        self.highlighting();
        _ = self.listing().map(Listing::outline);
        _ = self.tree();
        if let (Ok(ir), Ok(listing)) = (&self.ir, self.listing()) {
            ir.non_uniform_causes();
            listing.links(ir);
        }
        self
    }

    /// Writes the listing, and adds the reason to the diagnostics if that fails.
    pub fn check_listing(&mut self) {
        if let Err(Missing::Because(cause)) = self.listing()
            && !self.diagnostics.contains(cause)
        {
            self.diagnostics.push(Diagnostic::clone(cause));
        }
    }

    pub fn listing(&self) -> Result<&Listing, &Missing> {
        let write = || {
            let ir = self.ir.as_ref().map_err(Missing::clone)?;
            Ok(guard::catch("naga's SPIR-V writer", || spirv::write(ir)).flatten()?)
        };
        self.listing.get_or_init(write).as_ref()
    }

    /// Empty when there is no source or no IR.
    pub fn source_links(&self) -> &SourceLinks {
        self.source_links.get_or_init(|| match (&self.source, &self.ir) {
            (Ok(source), Ok(ir)) => wgsl::link(source.text(), &ir.module),
            _ => SourceLinks::default(),
        })
    }

    pub fn highlighting(&self) -> &Highlighting {
        self.highlighting
            .get_or_init(|| Highlighting::new(self.source.as_ref().map_or("", |source| source.text())))
    }

    pub fn tree(&self) -> Result<(&Ir, &Tree), &Missing> {
        self.ir.as_ref().map(|ir| (ir, self.tree.get_or_init(|| Tree::new(ir))))
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn is_unreadable(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == Code::Unreadable)
    }

    /// Empty when there is no listing.
    pub fn instructions(&self, node: Node) -> &[u32] {
        match (&self.ir, self.listing()) {
            (Ok(ir), Ok(listing)) => listing.links(ir).instructions(ir, node),
            _ => &[],
        }
    }

    pub fn owner(&self, instruction: usize) -> Option<Node> {
        self.listing().ok()?.links(self.ir.as_ref().ok()?).owner(instruction)
    }

    pub fn range(&self, node: Node) -> Option<TextRange> {
        self.source_links().range(node)
    }

    pub fn locate(&self, node: Node) -> Option<Location> {
        Some(Location::new(self.source.as_ref().ok()?, self.range(node)?))
    }

    /// The node's source text, or a short description where it has none.
    pub fn text(&self, node: Node) -> std::borrow::Cow<'_, str> {
        match (&self.source, self.range(node), &self.ir) {
            (Ok(source), Some(range), _) => source.slice(range).into(),
            (_, _, Ok(ir)) => ir.names().node(node).into(),
            _ => "".into(),
        }
    }
}
