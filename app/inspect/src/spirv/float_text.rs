//! Floats as `spirv-dis` spells them.

/// The bit widths of a float's exponent and fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FloatFormat {
    pub(super) exponent: u32,
    pub(super) fraction: u32,
}

impl FloatFormat {
    pub(super) const HALF: Self = Self { exponent: 5, fraction: 10 };
    pub(super) const SINGLE: Self = Self { exponent: 8, fraction: 23 };
    pub(super) const DOUBLE: Self = Self { exponent: 11, fraction: 52 };
    pub(super) const BRAIN: Self = Self { exponent: 8, fraction: 7 };
    pub(super) const E4M3: Self = Self { exponent: 4, fraction: 3 };
    pub(super) const E5M2: Self = Self { exponent: 5, fraction: 2 };

    pub(super) fn text(self, bits: u64) -> String {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        match self {
            Self::SINGLE if single.is_normal() || single == 0.0 => general(single.into(), 9),
            Self::DOUBLE if double.is_normal() || double == 0.0 => general(double, 17),
            _ => self.hexadecimal(bits),
        }
    }

    fn hexadecimal(self, bits: u64) -> String {
        let sign = if bits >> (self.exponent + self.fraction) & 1 == 1 { "-" } else { "" };
        let fraction_mask = (1 << self.fraction) - 1;
        let mut fraction = bits & fraction_mask;
        let biased = (bits >> self.fraction & ((1 << self.exponent) - 1)) as i32;
        if biased == 0 && fraction == 0 {
            return format!("{sign}0x0p+0");
        }
        let mut exponent = biased - ((1 << (self.exponent - 1)) - 1);
        if biased == 0 {
            let shift = self.fraction - fraction.ilog2();
            (fraction, exponent) = (fraction << shift & fraction_mask, exponent + 1 - shift as i32);
        }
        let width = self.fraction.div_ceil(4);
        let digits = format!(".{:01$x}", fraction << (width * 4 - self.fraction), width as usize);
        format!("{sign}0x1{}p{exponent:+}", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// C's `%.{precision}g`.
fn general(value: f64, precision: i32) -> String {
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    let scientific = format!("{value:.0$e}", precision as usize - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or_default();
    if (-4..precision).contains(&exponent) {
        trimmed(&format!("{value:.0$}", (precision - 1 - exponent) as usize))
    } else {
        format!("{}e{exponent:+03}", trimmed(mantissa))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_read_as_spirv_dis_prints_them() {
        let single = |value: f32| FloatFormat::SINGLE.text(value.to_bits().into());
        assert_eq!(single(0.1), "0.100000001");
        assert_eq!(single(-0.0), "-0");
        assert_eq!(single(1e9), "1e+09");
        assert_eq!(single(1e-5), "9.99999975e-06");
        assert_eq!(single(f32::INFINITY), "0x1p+128");
        assert_eq!(single(f32::from_bits(3)), "0x1.8p-148");
        assert_eq!(FloatFormat::DOUBLE.text(0.1f64.to_bits()), "0.10000000000000001");
        assert_eq!(FloatFormat::HALF.text(0xbe00), "-0x1.8p+0");
    }
}
