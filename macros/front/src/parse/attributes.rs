//! `__attribute__((...))`, and the pragmas that come as `_Pragma("...")`.

use super::parser::Parser;
use crate::error::Result;
use crate::lex::keywords::Word;
use crate::lex::token::{Kind, Token};
use crate::tree::node::Attributes;

/// These change nothing that a kernel computes, and are left out of the printed text.
const ADVICE: &str = "always_inline artificial const convergent deprecated flatten hot cold may_alias max_constant_size \
    maybe_unused nodebug noinline nonnull nosvm nothrow pure unused used vec_type_hint warn_unused_result";

/// These tell a driver how to run a kernel, and are printed with their constants.
const HINTS: &str = "amdgpu_flat_work_group_size amdgpu_num_sgpr amdgpu_num_vgpr amdgpu_waves_per_eu \
    intel_reqd_sub_group_size intel_reqd_workgroup_walk_order qcom_reqd_sub_group_size qcom_wave_pair_mode \
    work_group_size_hint";

pub fn lists(names: &str, name: &str) -> bool {
    names.contains(name) && names.split(' ').any(|known| known == name)
}

impl<'a> Parser<'a> {
    /// Reads any attributes that come next.
    pub fn attributes(&mut self, into: &mut Attributes) -> Result<()> {
        while let [token @ Token { kind: Kind::Word(Word::Attribute), .. }, ..] = self.rest {
            self.skip();
            let mut list = self.skip_group()?;
            if self.symbols.text(token.symbol) == "_Pragma" {
                self.pragma(list, into)?;
                continue;
            }
            let after = std::mem::replace(&mut self.rest, list);
            list = self.skip_group()?;
            self.rest = list;
            while let [name, ..] = self.rest {
                self.skip();
                let operands = if self.is_at(b'(') { self.skip_group()? } else { &[] };
                if !name.is(b',') {
                    self.attribute(name, operands, into)?;
                }
            }
            self.rest = after;
        }
        Ok(())
    }

    fn pragma(&mut self, operand: &[Token], into: &mut Attributes) -> Result<()> {
        let text: String = self.symbols.spell(operand);
        match text.trim_matches('"').split_whitespace().collect::<Vec<_>>()[..] {
            ["unroll", ref count @ ..] => {
                into.unroll = count.first().and_then(|count| count.parse().ok()).or(Some(0))
            }
            ["nounroll"] => into.unroll = Some(1),
            [_, "FP_CONTRACT", state] => {
                into.contract = ["ON", "OFF", "DEFAULT"].into_iter().find(|it| *it == state)
            }
            ["clang", "fp", "contract(on)"] => into.contract = Some("ON"),
            ["clang", "fp", "contract(off)"] => into.contract = Some("OFF"),
            ["packed", "to", bytes] => {
                self.undecided = self.undecided.or(operand[0].undecided);
                into.packing.most_align =
                    bytes.parse().ok().filter(|bytes: &u64| bytes.is_power_of_two());
            }
            [first, ..] if first.starts_with("pack") || first.contains("_macro") => {
                return self.unsupported(format!(
                    "`_Pragma({text})` is not supported; write it as `#pragma`"
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn attribute(
        &mut self,
        token: &Token,
        operands: &'a [Token],
        into: &mut Attributes,
    ) -> Result<()> {
        let spelling: String = self.symbols.spell(&[*token]);
        let name =
            spelling.strip_prefix("__").and_then(|it| it.strip_suffix("__")).unwrap_or(&spelling);
        self.span = token.span;
        let changes_layout = matches!(name, "packed" | "aligned");
        self.undecided = self.undecided.or(token.undecided.filter(|_| changes_layout));
        match name {
            "packed" => into.packing.is_packed = true,
            "aligned" => match self.within(operands, Self::positive_constant)? {
                bytes if bytes.is_power_of_two() => {
                    into.packing.least_align = into.packing.least_align.max(Some(bytes))
                }
                bytes => return self.invalid(format!("the alignment {bytes} is no power of two")),
            },
            "overloadable" => into.is_overloadable = true,
            "ext_vector_type" | "vector_size" | "mode" | "address_space" => {
                return self.unsupported(format!("the attribute `{name}` is not supported"));
            }
            _ if !self.file.is_strict || lists(ADVICE, name) => {}
            "opencl_unroll_hint" if operands.is_empty() => into.unroll = Some(0),
            "opencl_unroll_hint" => {
                into.unroll = Some(self.within(operands, Self::positive_constant)?)
            }
            "reqd_work_group_size" => {
                match self.constants(operands, Self::positive_constant)?[..] {
                    [x, y, z] => into.required_size = Some([x, y, z]),
                    _ => return self.invalid("`reqd_work_group_size` takes three sizes"),
                }
            }
            _ if lists(HINTS, name) => {
                let text = match &*self.symbols.spell(operands) {
                    word @ ("\"half\"" | "\"full\"") => word.to_owned(),
                    _ => self
                        .constants(operands, |this| Ok(this.constant()?.to_string()))?
                        .join(", "),
                };
                into.hints.push(format!("{name}({text})"));
            }
            _ => return self.unsupported(format!("the attribute `{name}` is not supported")),
        }
        Ok(())
    }

    fn constants<T>(
        &mut self,
        tokens: &'a [Token],
        read: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.within(tokens, |this| {
            let mut all = vec![read(this)?];
            while this.eat(b',') {
                all.push(read(this)?);
            }
            Ok(all)
        })
    }
}
