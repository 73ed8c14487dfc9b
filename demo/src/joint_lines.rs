//! Joints as lines in a picture.

use std::collections::HashMap;
use std::f32::consts::TAU;

use physics4::{BodyKind, Joint, JointKind};
use render_wgpu::Line;
use sdf4::{Pose, Vec4};

use crate::Color;
use crate::picture::Picture;

const LINK: Color = [0x5b, 0x45, 0x32];
const MARK: Color = [0xff, 0x8a, 0x1e];
/// The radius of the mark at an anchor, in meters.
const MARK_RADIUS: f32 = 0.16;
const RING_SIDES: u8 = 16;
/// A line that is this far from the slice, in meters, is as faint as a ghost.
const FADE: f32 = 0.5;
const GHOST_OPACITY: f32 = 0.25;

impl Picture<'_> {
    /// The lines of each joint that has a body to be seen.
    pub(crate) fn joint_lines(&self) -> Vec<Line> {
        let mut joints = self.scene.world.joints().map(|(_, joint)| joint).peekable();
        if joints.peek().is_none() {
            return Vec::new();
        }
        let objects = self.scene.objects().iter().map(|object| (object.handle, object));
        let objects: HashMap<_, _> = objects.collect();
        let mut lines = Vec::new();
        for joint in joints {
            let (first, second) = joint.bodies();
            let ends = [Some(first), second].map(|body| objects.get(&body?).copied());
            if !ends.iter().flatten().any(|object| object.visible) {
                continue;
            }
            let poses =
                ends.map(|end| end.map_or(Pose::IDENTITY, |end| self.scene.pose(end, self.blend)));
            let frames = [0, 1].map(|side| poses[side] * joint.local_frames()[side]);
            for side in 0..2 {
                if ends[side].is_some_and(|end| self.scene.body(end).kind() == BodyKind::Dynamic) {
                    lines.push(Line::new(poses[side].position, frames[side].position, LINK));
                }
            }
            mark(joint, frames, &mut lines);
        }
        lines.retain_mut(|line| {
            let offset = |point| self.camera.pose.inverse_transform_point(point).w;
            let (from, to) = (offset(line.from), offset(line.to));
            let away = if from * to > 0.0 { from.abs().min(to.abs()) } else { 0.0 };
            let least = if self.look.ghosts { GHOST_OPACITY } else { 0.0 };
            (line.opacity, line.width) = ((1.0 - away / FADE).max(least), 2.0);
            line.opacity > 0.0 && line.from != line.to
        });
        lines
    }
}

/// Adds what shows the kind of a joint whose frames in the world are these.
fn mark(joint: &Joint, [first, second]: [Pose; 2], lines: &mut Vec<Line>) {
    let line = |from: Vec4, to: Vec4| {
        Line::new(second.transform_point(from), second.transform_point(to), MARK)
    };
    let along_x = |ends: [f32; 2]| line(Vec4::X * ends[0], Vec4::X * ends[1]);
    match joint.kind() {
        JointKind::Distance => lines.push(Line::new(first.position, second.position, LINK)),
        JointKind::Hinge => {
            let corner = |index: u8| {
                let (sin, cos) = (TAU * f32::from(index) / f32::from(RING_SIDES)).sin_cos();
                Vec4::new(cos, sin, 0.0, 0.0) * MARK_RADIUS
            };
            lines.extend((0..RING_SIDES).map(|index| line(corner(index), corner(index + 1))));
        }
        JointKind::Axle => lines.push(along_x([-3.0 * MARK_RADIUS, 3.0 * MARK_RADIUS])),
        JointKind::Slider => {
            let travel = joint.position();
            lines.push(along_x(joint.limits().unwrap_or([travel - 1.0, travel + 1.0])));
        }
        _ => lines.extend(Vec4::AXES.map(|axis| line(axis * -MARK_RADIUS, axis * MARK_RADIUS))),
    }
}
