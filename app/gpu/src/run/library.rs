//! Textures and files that are costly to make or read, kept from one revision to the next.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use shaderscope_inspect::{Code, Diagnostic, decode_text};

use super::Context;
use crate::data;
use crate::mesh::{self, Mesh};
use crate::plan::{Kind, Resource};
use crate::texture::{self, Recipe, Wanted};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TextureSource {
    MadeUp(Recipe),
    File(PathBuf, Wanted),
}

pub(super) enum BufferFile {
    Json(serde_json::Value),
    Raw(Vec<u8>),
}

struct Shelf<K, V>(RefCell<Vec<(K, V, bool)>>);

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: PartialEq, V: Clone> Shelf<K, V> {
    fn get<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        if let Some((_, value, is_used)) = self.0.borrow_mut().iter_mut().find(|(other, ..)| *other == key) {
            *is_used = true;
            return Ok(value.clone());
        }
        let value = make()?;
        self.0.borrow_mut().push((key, value.clone(), true));
        Ok(value)
    }

    /// Keeps a few spare entries, for the next time the user switches back.
    fn drop_unused(&self) {
        const SPARE: usize = 24;
        let mut entries = self.0.borrow_mut();
        let mut excess = entries.iter().filter(|(.., is_used)| !is_used).count().saturating_sub(SPARE);
        entries.retain_mut(|(.., is_used)| {
            let is_kept = std::mem::take(is_used) || excess == 0;
            excess -= usize::from(!is_kept);
            is_kept
        });
    }
}

#[derive(Default)]
pub(super) struct Library {
    textures: Shelf<TextureSource, wgpu::Texture>,
    meshes: Shelf<PathBuf, Rc<Mesh>>,
    buffers: Shelf<PathBuf, Rc<BufferFile>>,
}

impl Library {
    pub(super) fn drop_unused(&self) {
        self.textures.drop_unused();
        self.meshes.drop_unused();
        self.buffers.drop_unused();
    }
}

fn unusable(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Input, format!("cannot use {}: {cause}", path.display()))
}

impl Context<'_> {
    /// A texture that nothing else shares, for one that will be written.
    pub(super) fn fresh_texture(&self, source: &TextureSource) -> Result<wgpu::Texture, Diagnostic> {
        let (image, kind, name) = match source {
            TextureSource::MadeUp(recipe) => (recipe.image(), recipe.kind, "a made-up texture".into()),
            TextureSource::File(path, wanted) => {
                let bytes = self.files.read(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
                let image =
                    texture::decode(self.gpu, &bytes, *wanted).map_err(|cause| unusable(path, cause))?;
                (image, wanted.kind, path.to_string_lossy())
            }
        };
        texture::check_size(self.gpu, &name, kind.dimension, image.extent)?;
        image.upload(self.gpu, kind)
    }

    pub(super) fn shared_texture(&self, source: &TextureSource) -> Result<wgpu::Texture, Diagnostic> {
        self.library.textures.get(source.clone(), || self.fresh_texture(source))
    }

    pub(super) fn mesh(&self, path: &Path) -> Result<Rc<Mesh>, Diagnostic> {
        self.library.meshes.get(path.to_owned(), || {
            mesh::load(path, self.files).map(Rc::new).map_err(|cause| unusable(path, cause))
        })
    }

    /// Raw bytes are in the layout that the shader declares, and come back in ours.
    pub(super) fn buffer_file(&self, path: &Path, resource: &Resource) -> Result<Rc<BufferFile>, Diagnostic> {
        let file = self.read_buffer_file(path)?;
        let (BufferFile::Raw(raw), Kind::Buffer(shape)) = (&*file, &resource.kind) else { return Ok(file) };
        let Some(declared) = resource.declared_layout() else { return Ok(file) };
        let unfit = || {
            unusable(
                path,
                format!("its {} bytes do not fit the layout of `{}`", raw.len(), resource.root.name),
            )
        };
        Ok(Rc::new(BufferFile::Raw(data::repack(&declared, raw, shape).ok_or_else(unfit)?)))
    }

    fn read_buffer_file(&self, path: &Path) -> Result<Rc<BufferFile>, Diagnostic> {
        self.library.buffers.get(path.to_owned(), || {
            let bytes = self.files.read(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
                return Ok(Rc::new(BufferFile::Raw(bytes)));
            }
            let value = serde_json::from_str(&decode_text(&bytes)).map_err(|cause| unusable(path, cause))?;
            Ok(Rc::new(BufferFile::Json(value)))
        })
    }
}
