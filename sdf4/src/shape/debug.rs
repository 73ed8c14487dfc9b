//! A shape prints as the calls that build it, so that a failing test can be read.

use crate::primitive::with_solid;
use crate::{Combine, Instruction, Modifier, Operation, Pose, Rotor, Shape};
use core::fmt::{self, Debug, Formatter};

impl Debug for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_program(self.program(), f)
    }
}

fn write_program(program: &[Instruction], f: &mut Formatter<'_>) -> fmt::Result {
    match program {
        [Instruction::Primitive(primitive)] => {
            with_solid!(primitive, solid => write!(f, "{solid:?}"))
        }
        [Instruction::Polytope(polytope)] => write!(f, "{polytope:?}"),
        [_, inner @ .., Instruction::Leave(modifier)] => {
            write_program(inner, f)?;
            write_modifier(modifier, f)
        }
        _ => {
            let links: alloc::vec::Vec<_> = super::program::chain(program).collect();
            links.last().map_or(Ok(()), |(first, ..)| write_program(first, f))?;
            links.into_iter().rev().try_for_each(|(_, Combine { operation, blend }, part)| {
                f.write_str(match operation {
                    Operation::Union => ".union(",
                    Operation::Intersect => ".intersect(",
                    Operation::Subtract => ".subtract(",
                })?;
                write_program(part, f)?;
                if blend > 0.0 { write!(f, ").blend({blend:?})") } else { f.write_str(")") }
            })
        }
    }
}

fn write_modifier(modifier: &Modifier, f: &mut Formatter<'_>) -> fmt::Result {
    match *modifier {
        Modifier::Pose { pose: Pose { position, rotation: Rotor::IDENTITY }, .. } => {
            write!(f, ".translated({position})")
        }
        Modifier::Pose { pose, .. } => write!(f, ".posed({pose:?})"),
        Modifier::Scale(factor) => write!(f, ".scaled({factor:?})"),
        Modifier::Round(radius) => write!(f, ".rounded({radius:?})"),
        Modifier::Shell(thickness) => write!(f, ".shell({thickness:?})"),
        Modifier::Mirror(normal) => write!(f, ".mirrored({normal})"),
        Modifier::Repeat(repeat) => {
            write!(f, ".repeated({}, {:?})", repeat.spacing, repeat.counts())
        }
        Modifier::Extrude(thickness) => write!(f, ".extruded({thickness:?})"),
    }
}
