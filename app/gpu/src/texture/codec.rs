//! Packs and unpacks the texels of uncompressed formats.

use half::f16;
use naga::ScalarKind;
use wgpu::TextureFormat;

use crate::Texel;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct Codec {
    encoding: Encoding,
    /// The width of each channel, from the lowest bits up.
    bits: &'static [u32],
    is_bgra: bool,
}

impl Codec {
    pub(super) fn of(format: TextureFormat) -> Option<Self> {
        use TextureFormat as F;
        let encoding = match (format, format.sample_type(None, None)?) {
            (
                F::R16Float | F::Rg16Float | F::Rgba16Float | F::R32Float | F::Rg32Float | F::Rgba32Float,
                _,
            )
            | (F::Rg11b10Ufloat | F::Depth32Float, _) => Encoding::Float,
            (F::R8Snorm | F::Rg8Snorm | F::Rgba8Snorm | F::R16Snorm | F::Rg16Snorm | F::Rgba16Snorm, _) => {
                Encoding::Snorm
            }
            (_, wgpu::TextureSampleType::Uint) => Encoding::Uint,
            (_, wgpu::TextureSampleType::Sint) => Encoding::Sint,
            _ => Encoding::Unorm,
        };
        let channels = usize::from(format.components());
        let bits: &[u32] = match (format, format.block_copy_size(None)? as usize / channels) {
            _ if format.is_compressed() || format == F::Rgb9e5Ufloat => return None,
            (F::Rgb10a2Unorm | F::Rgb10a2Uint, _) => &[10, 10, 10, 2],
            (F::Rg11b10Ufloat, _) => &[11, 11, 10],
            // Shown as its low and high halves.
            (F::R64Uint, _) => &[32, 32],
            (_, 1) => &[8; 4][..channels],
            (_, 2) => &[16; 4][..channels],
            _ => &[32; 4][..channels],
        };
        Some(Self { encoding, bits, is_bgra: format.remove_srgb_suffix() == F::Bgra8Unorm })
    }

    pub(super) fn texel_bytes(self) -> usize {
        self.bits.iter().sum::<u32>() as usize / 8
    }

    pub(super) fn components(self) -> usize {
        self.bits.len()
    }

    pub(super) fn kind(self) -> ScalarKind {
        match self.encoding {
            Encoding::Uint => ScalarKind::Uint,
            Encoding::Sint => ScalarKind::Sint,
            _ => ScalarKind::Float,
        }
    }

    /// Integer formats take the values as they are, and saturate.
    pub(super) fn encode(self, mut values: [f32; 4], bytes: &mut Vec<u8>) {
        if self.is_bgra {
            values.swap(0, 2);
        }
        let (mut packed, mut shift) = (0u128, 0);
        for (&bits, value) in self.bits.iter().zip(values) {
            let mask = u32::MAX >> (32 - bits);
            let half = (mask >> 1) as f32;
            let channel = match (self.encoding, bits) {
                (Encoding::Unorm, _) => (value.clamp(0.0, 1.0) * mask as f32 + 0.5) as u32,
                (Encoding::Snorm, _) => (value.clamp(-1.0, 1.0) * half).round() as i32 as u32,
                (Encoding::Uint, _) => ((value + 0.5) as u32).min(mask),
                (Encoding::Sint, _) => value.round().clamp(-half - 1.0, half) as i32 as u32,
                (Encoding::Float, 32) => value.to_bits(),
                (Encoding::Float, 16) => f16::from_f32(value).to_bits().into(),
                // The small unsigned floats are a half without its sign and its last bits.
                (Encoding::Float, _) => u32::from(f16::from_f32(value.max(0.0)).to_bits()) >> (15 - bits),
            };
            packed |= u128::from(channel & mask) << shift;
            shift += bits;
        }
        bytes.extend_from_slice(&packed.to_le_bytes()[..shift as usize / 8]);
    }

    pub(super) fn decode_row(self, bytes: &[u8], texels: &mut Vec<Texel>) {
        match bytemuck::try_cast_slice(bytes) {
            Ok(ready) if self.bits == [32; 4] => texels.extend_from_slice(ready),
            _ => texels.extend(bytes.chunks_exact(self.texel_bytes()).map(|texel| self.decode(texel))),
        }
    }

    fn decode(self, bytes: &[u8]) -> Texel {
        let mut raw = [0; 16];
        raw[..bytes.len()].copy_from_slice(bytes);
        let mut packed = u128::from_le_bytes(raw);
        let mut texel = [0, 0, 0, if self.kind() == ScalarKind::Float { 1f32.to_bits() } else { 1 }];
        for (&bits, slot) in self.bits.iter().zip(&mut texel) {
            let mask = u32::MAX >> (32 - bits);
            let channel = packed as u32 & mask;
            let signed = (channel << (32 - bits)) as i32 >> (32 - bits);
            *slot = match (self.encoding, bits) {
                (Encoding::Unorm, _) => (channel as f32 / mask as f32).to_bits(),
                (Encoding::Snorm, _) => (signed as f32 / (mask >> 1) as f32).max(-1.0).to_bits(),
                (Encoding::Sint, _) => signed as u32,
                (Encoding::Uint, _) | (Encoding::Float, 32) => channel,
                (Encoding::Float, _) => {
                    f16::from_bits((channel << 15u32.saturating_sub(bits)) as u16).to_f32().to_bits()
                }
            };
            packed >>= bits;
        }
        if self.is_bgra {
            texel.swap(0, 2);
        }
        texel
    }
}
