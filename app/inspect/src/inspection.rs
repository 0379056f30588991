//! One revision of one shader, with whichever parts could be had.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::front_end::{self, Parts};
use crate::glslang::Ast;
use crate::ir::{Ir, Node, Tree};
use crate::links::Mentions;
use crate::spirv::{self, Listing};
use crate::text::{Define, Sources, Syntax, tested_defines};
use crate::{
    Code, Diagnostic, Files, Highlighting, Hints, Language, Location, Options, Source, SourceLinks, Stage,
    Target, TextRange, guard, translate, uniformity, wgsl,
};

/// Why a part of an inspection is absent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Missing {
    #[error("this SPIR-V binary has no source text in it. A compiler's -g option embeds it")]
    BinaryInput,
    #[error("only GLSL and HLSL that go through glslang have a syntax tree")]
    NotFromGlslang,
    #[error("only the listing was asked for")]
    NotAskedFor,
    #[error("{}", .0.message)]
    Because(Box<Diagnostic>),
}

impl Missing {
    pub fn diagnostic(&self) -> Diagnostic {
        match self {
            Self::Because(cause) => Diagnostic::clone(cause),
            Self::BinaryInput | Self::NotFromGlslang | Self::NotAskedFor => {
                Diagnostic::error(Code::Unsupported, self.to_string())
            }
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
    pub options: Options,
    pub language: Language,
    /// For the languages that are compiled for one stage.
    pub stage: Option<Stage>,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
    pub ast: Result<Ast, Missing>,
    pub ir: Result<Ir, Missing>,
    pub hints: Hints,
    /// An HLSL file's other entry points, each of which is another inspection.
    pub other_entries: Vec<(String, Stage)>,
    defines: BTreeMap<String, String>,
    // Built on first use, so that a command pays only for what it prints.
    plain_listing: OnceLock<Result<Listing, Missing>>,
    optimized_listing: OnceLock<Result<Listing, Missing>>,
    source_links: OnceLock<SourceLinks>,
    mentions: OnceLock<Mentions>,
    highlighting: Vec<(Arc<Source>, OnceLock<Highlighting>)>,
    tested_defines: OnceLock<Vec<Define>>,
    tree: OnceLock<Tree>,
    translations: [OnceLock<Result<Arc<Source>, Missing>>; 4],
}

/// Never fails: a broken shader still has diagnostics, and often a listing.
///
/// Call it, and the methods of its result until [`Inspection::complete`] has run, on a
/// [`guard::compiler_thread`].
pub fn inspect(path: &Path, options: &Options, files: &dyn Files) -> Inspection {
    let bytes = files.read(path).map_err(|error| Diagnostic::unreadable(path, &error));
    let content = bytes.as_deref().unwrap_or_default();
    let language = options.language.unwrap_or_else(|| Language::detect(path, content));
    if language != Language::Glsl || options.language.is_some() || !Language::may_be_hlsl(path, content) {
        return inspect_as(language, path, bytes, options, files);
    }
    let glsl = inspect_as(language, path, bytes.clone(), options, files);
    let hlsl = glsl.has_errors().then(|| inspect_as(Language::Hlsl, path, bytes, options, files));
    hlsl.filter(|hlsl| hlsl.plain_listing().is_ok()).unwrap_or(glsl)
}

fn inspect_as(
    language: Language,
    path: &Path,
    bytes: Result<Vec<u8>, Diagnostic>,
    options: &Options,
    files: &dyn Files,
) -> Inspection {
    let mut parts = Parts { defines: options.defines.clone(), ..Parts::default() };
    let compile = |bytes| {
        guard::catch("the front end", || {
            front_end::compile(path, bytes, language, options, files, &mut parts)
        })
        .flatten()
    };
    let failure = bytes.and_then(compile).err();

    let Parts { sources, mut diagnostics, stage, ast, ir, listing, links, hints, defines, other_entries } =
        parts;
    diagnostics.extend(
        failure.clone().filter(|failure| diagnostics.iter().all(|other| other.message != failure.message)),
    );
    let unfailing = if options.listing_only { Missing::NotAskedFor } else { Missing::NotFromGlslang };
    let missing = failure.map_or(unfailing, Missing::from);
    let has_ast = matches!(language, Language::Glsl | Language::Hlsl);
    Inspection {
        path: path.to_owned(),
        options: options.clone(),
        language,
        stage,
        diagnostics,
        ast: ast.ok_or_else(|| if has_ast { missing.clone() } else { Missing::NotFromGlslang }),
        ir: ir.ok_or(missing),
        hints,
        other_entries,
        defines,
        plain_listing: listing.map(|listing| OnceLock::from(Ok(listing))).unwrap_or_default(),
        optimized_listing: OnceLock::new(),
        source_links: links.map(OnceLock::from).unwrap_or_default(),
        mentions: OnceLock::new(),
        highlighting: sources
            .files()
            .chain(&sources.expanded)
            .map(|source| (source.clone(), OnceLock::new()))
            .collect(),
        sources,
        tested_defines: OnceLock::new(),
        tree: OnceLock::new(),
        translations: Default::default(),
    }
}

impl Inspection {
    /// Builds every part now, apart from translations.
    pub fn complete(mut self) -> Self {
        let built = guard::catch("the analysis", || {
            guard::both(|| self.build_listing(), || self.build_source_views());
            self.check();
        });
        // A part that crashed here would crash again in the window.
        if let Err(crash) = built {
            self.ir = Err(crash.clone().into());
            self.plain_listing = Err(crash.clone().into()).into();
            self.diagnostics.push(crash);
        }
        self
    }

    fn build_listing(&self) {
        if let Ok(listing) = self.listing() {
            listing.outline();
            listing.friendly_names();
            self.ir.iter().for_each(|ir| _ = listing.links(ir));
        }
        _ = self.tree();
        self.ir.iter().for_each(|ir| _ = ir.non_uniform_causes());
    }

    fn build_source_views(&self) {
        self.ir.iter().for_each(|ir| _ = ir.uniformity());
        self.mentions();
        self.tested_defines();
        self.sources.files().take(1).for_each(|source| _ = self.highlighting(source));
        _ = self.tree();
    }

    /// Adds to the diagnostics what only the uniformity analysis, or writing or validating the
    /// listing, brings to light.
    pub fn check(&mut self) {
        let is_given = matches!(self.language, Language::Spirv | Language::Spvasm) && !self.has_errors();
        let complaint = self
            .plain_listing()
            .ok()
            .filter(|_| is_given)
            .and_then(|listing| listing.validate(&self.sources));
        let missing = self
            .listing()
            .err()
            .map(Missing::diagnostic)
            .filter(|cause| self.diagnostics.iter().all(|other| other.message != cause.message));
        self.diagnostics.splice(0..0, complaint);
        self.diagnostics.extend(missing);
        if self.diagnostics.iter().all(|diagnostic| diagnostic.code != Code::Uniformity) {
            self.diagnostics.extend(uniformity::findings(self));
        }
    }

    /// The shader's own file, or the first that a binary has in it.
    pub fn source(&self) -> Result<&Arc<Source>, Missing> {
        let unreadable = self
            .diagnostics
            .iter()
            .find(|diagnostic| matches!(diagnostic.code, Code::Unreadable | Code::Limit));
        self.sources
            .files()
            .next()
            .ok_or_else(|| unreadable.cloned().map_or(Missing::BinaryInput, Missing::from))
    }

    fn plain_listing(&self) -> Result<&Listing, &Missing> {
        let write = || {
            let ir = self.ir.as_ref().map_err(Missing::clone)?;
            Ok(guard::catch("naga's SPIR-V writer", || spirv::write(ir)).flatten()?)
        };
        self.plain_listing.get_or_init(write).as_ref()
    }

    /// The module as another compiler than naga wrote it.
    pub fn given_listing(&self) -> Option<&Listing> {
        self.plain_listing.get()?.as_ref().ok().filter(|listing| listing.is_given())
    }

    pub fn listing(&self) -> Result<&Listing, &Missing> {
        let plain = self.plain_listing()?;
        let optimize = || Ok(plain.optimized(self.ir.as_ref().ok())?);
        if self.options.optimize { self.optimized_listing.get_or_init(optimize).as_ref() } else { Ok(plain) }
    }

    /// Empty when there is no source or no IR.
    pub fn source_links(&self) -> &SourceLinks {
        self.source_links.get_or_init(|| match (self.source(), &self.ir) {
            (Ok(source), Ok(ir)) if self.language == Language::Wgsl => wgsl::link(source.text(), &ir.module),
            _ => SourceLinks::default(),
        })
    }

    pub(crate) fn mentions(&self) -> &Mentions {
        self.mentions.get_or_init(|| Mentions::new(self))
    }

    /// `None` for a source that is not one of this inspection's.
    pub fn highlighting(&self, source: &Arc<Source>) -> Option<&Highlighting> {
        let index = self.highlighting.iter().position(|(other, _)| Arc::ptr_eq(other, source))?;
        // What a module has embedded in it is not assembly.
        let syntax =
            if index > 0 && self.language == Language::Spvasm { Syntax::C } else { self.language.syntax() };
        Some(self.highlighting[index].1.get_or_init(|| Highlighting::new(source.text(), syntax)))
    }

    pub fn tested_defines(&self) -> &[Define] {
        let has_conditions = !matches!(self.language, Language::Spirv | Language::Spvasm);
        self.tested_defines.get_or_init(|| {
            if has_conditions { tested_defines(&self.sources, &self.defines) } else { Vec::new() }
        })
    }

    pub fn tree(&self) -> Result<(&Ir, &Tree), &Missing> {
        self.ir.as_ref().map(|ir| (ir, self.tree.get_or_init(|| Tree::new(ir))))
    }

    pub fn translation(&self, target: Target) -> &Result<Arc<Source>, Missing> {
        self.translations[target as usize].get_or_init(|| {
            let text = translate::translate(self.ir.as_ref().map_err(Missing::clone)?, target)?;
            Ok(Arc::new(Source::new(self.path.with_added_extension(crate::Choice::name(target)), text)))
        })
    }

    /// For a thread that must not wait for one.
    pub fn finished_translation(&self, target: Target) -> Option<&Result<Arc<Source>, Missing>> {
        self.translations[target as usize].get()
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

    /// Its owner's text, or else the line that its compiler recorded.
    pub fn instruction_range(&self, instruction: usize) -> Option<TextRange> {
        let recorded = || self.sources.line_at(self.listing().ok()?.place(instruction)?.start);
        self.owner(instruction).and_then(|node| self.range(node)).or_else(recorded)
    }

    pub fn range(&self, node: Node) -> Option<TextRange> {
        self.source_links().range(node)
    }

    pub fn locate(&self, node: Node) -> Option<Location> {
        self.sources.locate(self.range(node)?)
    }

    /// The node's source text, or a short description where we know no more than its line.
    pub fn text(&self, node: Node) -> Cow<'_, str> {
        match (self.source_links().exact_range(node), &self.ir) {
            (Some(range), _) => self.sources.slice(range).into(),
            (None, Ok(ir)) => ir.names().node(node).into(),
            (None, Err(_)) => "".into(),
        }
    }

    pub fn short_text(&self, node: Node) -> String {
        self.text_within(node, 80)
    }

    /// That text on one line, cut after this many bytes.
    pub(crate) fn text_within(&self, node: Node, longest: usize) -> String {
        let text = self.text(node).split_whitespace().take(longest).collect::<Vec<_>>().join(" ");
        if text.len() > longest { format!("{}…", &text[..text.floor_char_boundary(longest)]) } else { text }
    }
}
