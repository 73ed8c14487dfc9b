//! Shapes' programs as `field_program.wgsl` reads them.
//!
//! Reading the table is the slow part, so a step does up to four instructions: it enters a modifier, takes a leaf's
//! distance, leaves a modifier, and combines. A posed primitive and its combination are one step, of five texels:
//! the four codes as bytes, the blend, the amount to leave by, and a polytope's place in the table; three for the
//! modifier; and one for the leaf.

use std::collections::HashMap;
use std::sync::Arc;

use sdf4::{Instruction, Modifier, Operation, Polytope, Primitive, Shape, Vec4};

use crate::RenderError;
use crate::gpu::Gpu;
use crate::table::{Table, Texel, floats};

/// Mesa's software drivers silently end a shader's loops after 65,535 turns in all.
const LOOP_BUDGET: usize = 65_000;

/// The most steps that a ray marches, and the fewest that give a good picture.
pub(super) const MAX_STEPS: u16 = 256;
const MIN_STEPS: usize = 48;

/// The samples of the field that a ray takes besides its steps: its first, its last, and seven for the normal.
const EXTRA_SAMPLES: usize = 9;

/// How deep the two stacks of `program_simple.wgsl` are.
const SIMPLE_POINTS: usize = 3;
const SIMPLE_DISTANCES: usize = 4;

const PLANES_PER_TURN: usize = 4;

// The codes of `field_program.wgsl`.
const POLYTOPE: u8 = 255;
const RESTORE: u8 = 1;
const POSE: u8 = 2;
const SCALE: u8 = 3;
const MIRROR: u8 = 4;
const REPEAT: u8 = 5;
const EXTRUDE: u8 = 6;
const ROUND: u8 = 7;
const SHELL: u8 = 8;

/// A primitive's case in `primitives.wgsl`, and the numbers that its function takes.
pub(super) fn primitive_code(primitive: Primitive) -> (u8, Vec4) {
    let two = |a, b| Vec4::new(a, b, 0.0, 0.0);
    let three = |[a, b]: [f32; 2], c| Vec4::new(a, b, c, 0.0);
    match primitive {
        Primitive::Cube(s) => (1, s.half_size()),
        Primitive::Sphere(s) => (2, two(s.radius(), 0.0)),
        Primitive::Cylinder(s) => (3, two(s.radius(), 0.5 * s.height())),
        Primitive::Torus(s) => (4, two(s.radius(), s.tube_radius())),
        Primitive::Hypercube(s) => (5, s.half_size()),
        Primitive::Hypersphere(s) => (6, two(s.radius(), 0.0)),
        Primitive::HalfSpace(s) => (7, s.outward()),
        Primitive::Capsule(s) => (8, two(s.radius(), 0.5 * s.length())),
        Primitive::Spherinder(s) => (9, two(s.radius(), 0.5 * s.length())),
        Primitive::Cubinder(s) => (10, three([s.radius(), 0.5 * s.size()[0]], 0.5 * s.size()[1])),
        Primitive::Duocylinder(s) => (11, three(s.radii(), 0.0)),
        Primitive::Hypercone(s) => {
            (12, three([s.radius(), s.height()], s.radius().hypot(s.height())))
        }
        Primitive::Spheritorus(s) => (13, two(s.radius(), s.tube_radius())),
        Primitive::Torisphere(s) => (14, two(s.radius(), s.tube_radius())),
        Primitive::Tiger(s) => (15, three(s.radii(), s.tube_radius())),
        Primitive::Ditorus(s) => (16, three(s.radii(), s.tube_radius())),
    }
}

/// The parts of a step, in the order in which they run.
#[derive(Clone, Copy)]
enum Slot {
    Enter,
    Leaf,
    Leave,
    Combine,
}

#[derive(Clone, Copy, Default)]
struct Step {
    codes: [u8; 4],
    blend: f32,
    amount: f32,
    planes: u32,
    modifier: [Vec4; 3],
    leaf: Vec4,
}

impl Step {
    fn texels(&self) -> [Texel; 5] {
        let head = [
            u32::from_le_bytes(self.codes),
            self.blend.to_bits(),
            self.amount.to_bits(),
            self.planes,
        ];
        let [a, b, c] = self.modifier.map(floats);
        [head, a, b, c, floats(self.leaf)]
    }
}

/// Puts `code` in the last step if nothing in it runs as late as `slot`, and otherwise in a new one.
fn append(steps: &mut Vec<Step>, slot: Slot, code: u8) -> &mut Step {
    if steps.last().is_none_or(|step| step.codes[slot as usize..].iter().any(|&code| code != 0)) {
        steps.push(Step::default());
    }
    let last = steps.len() - 1;
    steps[last].codes[slot as usize] = code;
    &mut steps[last]
}

/// A shape in the table.
#[derive(Clone, Copy)]
pub(super) struct Program {
    /// Where its steps begin, and how many there are.
    pub words: [u32; 2],
    pub max_steps: u16,
    /// The turns of a loop that one sample takes.
    pub cost: usize,
    /// It nests only a little, and has no polytope and no guarded repetition.
    pub is_simple: bool,
}

/// The programs of one frame. Objects that share a shape, and shapes that share a polytope, share its texels.
#[derive(Default)]
pub(crate) struct Programs {
    texels: Vec<Texel>,
    shapes: HashMap<*const Instruction, Program>,
    polytopes: HashMap<*const Polytope, u32>,
}

impl Programs {
    pub(super) fn add(&mut self, shape: &Shape) -> Result<Program, RenderError> {
        if let Some(&program) = self.shapes.get(&shape.program().as_ptr()) {
            return Ok(program);
        }
        let (mut steps, mut plane_turns, mut is_simple) = (Vec::new(), 0, true);
        let (mut points, mut distances) = (0, 0);
        for instruction in shape.program() {
            match instruction {
                Instruction::Primitive(primitive) => {
                    let (code, parameters) = primitive_code(*primitive);
                    append(&mut steps, Slot::Leaf, code).leaf = parameters;
                    distances += 1;
                }
                Instruction::Polytope(polytope) => {
                    let step = append(&mut steps, Slot::Leaf, POLYTOPE);
                    (step.planes, step.leaf) =
                        (self.add_planes(polytope), polytope.moments().centroid);
                    plane_turns += polytope.cells().len().div_ceil(PLANES_PER_TURN);
                    (distances, is_simple) = (distances + 1, false);
                }
                Instruction::Custom(custom) => return Err(RenderError::CustomShape(custom.name())),
                Instruction::Combine(how) => {
                    let code = match how.operation {
                        Operation::Union => 1,
                        Operation::Intersect => 2,
                        Operation::Subtract => 3,
                    };
                    append(&mut steps, Slot::Combine, code).blend = how.blend;
                    distances -= 1;
                }
                Instruction::Enter(modifier) => {
                    if let Some((code, numbers)) = entry(modifier) {
                        append(&mut steps, Slot::Enter, code).modifier = numbers;
                        points += 1;
                    }
                }
                Instruction::Leave(modifier) => {
                    is_simple &= leave(&mut steps, modifier) != REPEAT;
                    points -= usize::from(entry(modifier).is_some());
                }
            }
            // The top distance is kept apart from the stack.
            is_simple &= points <= SIMPLE_POINTS && distances <= SIMPLE_DISTANCES + 1;
        }

        // A loop takes one more turn to find that it is done, and the loop over planes does so in every step.
        let cost = 2 * (steps.len() + 1) + plane_turns + 1;
        let limit = LOOP_BUDGET / (MIN_STEPS + EXTRA_SAMPLES);
        if cost > limit {
            return Err(RenderError::TooComplex { object: 0, cost, limit });
        }
        let max_steps = (LOOP_BUDGET / cost - EXTRA_SAMPLES).min(MAX_STEPS.into()) as u16;
        let program = Program {
            words: [self.texels.len() as u32, steps.len() as u32],
            max_steps,
            cost,
            is_simple,
        };
        self.texels.extend(steps.iter().flat_map(Step::texels));
        self.shapes.insert(shape.program().as_ptr(), program);
        Ok(program)
    }

    /// A count of turns, then each plane as its normal over its distance from the centroid.
    fn add_planes(&mut self, polytope: &Arc<Polytope>) -> u32 {
        *self.polytopes.entry(Arc::as_ptr(polytope)).or_insert_with(|| {
            let (start, cells) = (self.texels.len(), polytope.cells());
            let turns = cells.len().div_ceil(PLANES_PER_TURN);
            let centroid = polytope.moments().centroid;
            let planes = cells.iter().map(|cell| floats(cell.normal / -cell.distance(centroid)));
            self.texels.push([turns as u32; 4]);
            self.texels.extend(planes.cycle().take(turns * PLANES_PER_TURN));
            start as u32
        })
    }

    pub(crate) fn upload(&self, gpu: &Gpu, table: &mut Table) -> Result<(), RenderError> {
        Table::check(gpu, "texels of shape programs", self.texels.len())?;
        table.write(0, &self.texels);
        table.upload(gpu);
        Ok(())
    }
}

/// The code and the numbers for entering a modifier, unless it has no use for the point.
fn entry(modifier: &Modifier) -> Option<(u8, [Vec4; 3])> {
    match *modifier {
        Modifier::Pose { pose, .. } => {
            let [left, right] = pose.rotation.inverse().to_quaternions().map(Vec4::from);
            Some((POSE, [pose.position, left, (-right).with_w(right.w)]))
        }
        Modifier::Scale(factor) => Some((SCALE, [Vec4::splat(1.0 / factor); 3])),
        Modifier::Mirror(normal) => Some((MIRROR, [normal; 3])),
        Modifier::Repeat(repeat) => Some((REPEAT, [repeat.spacing, repeat.last, repeat.center])),
        Modifier::Extrude(_) => Some((EXTRUDE, [Vec4::ZERO; 3])),
        Modifier::Round(_) | Modifier::Shell(_) => None,
    }
}

/// Appends the way out of a modifier, and returns its code.
fn leave(steps: &mut Vec<Step>, modifier: &Modifier) -> u8 {
    let (code, amount) = match *modifier {
        Modifier::Repeat(repeat) if repeat.guarded => {
            let modifier = [repeat.spacing, repeat.last, repeat.center];
            steps.push(Step { modifier, leaf: repeat.half_size, ..Step::default() });
            (REPEAT, 0.0)
        }
        Modifier::Pose { .. } | Modifier::Mirror(_) | Modifier::Repeat(_) => (RESTORE, 0.0),
        Modifier::Scale(factor) => (SCALE, factor),
        Modifier::Extrude(thickness) => (EXTRUDE, thickness),
        Modifier::Round(radius) => (ROUND, radius),
        Modifier::Shell(thickness) => (SHELL, thickness),
    };
    append(steps, Slot::Leave, code).amount = amount;
    code
}
